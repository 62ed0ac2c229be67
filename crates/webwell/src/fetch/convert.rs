//! Runs conversions under the operator's caps, off the async threads, a bounded number at a time.

use std::io::Read;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use tokio::sync::Semaphore;
use url::Url;
use webwell_extract::{self as extract, Document, Input, Kind, Mode, Stop};

use crate::options::{Options, cap};
use crate::transport::{Ending, Phase};
use crate::{Error, ErrorCode, ExtractRequest};

pub(super) const SNIFF_BYTES: usize = 1024;
const USUAL_PAGE_BYTES: usize = 512 << 10;
/// Bot walls are small, so raw mode need not parse a larger page to look for one.
const MAX_WALL_BYTES: usize = 512 << 10;

// One for each core, in the whole process. PDFs queue apart, so that slow ones cannot hold up pages.
static PAGE_SLOTS: LazyLock<Semaphore> = LazyLock::new(one_per_core);
static PDF_SLOTS: LazyLock<Semaphore> = LazyLock::new(one_per_core);

fn one_per_core() -> Semaphore {
    Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get).max(2))
}

/// A downloaded body.
pub(super) struct Source {
    pub(super) bytes: Vec<u8>,
    pub(super) url: Url,
    pub(super) content_type: Option<String>,
    pub(super) kind: Kind,
    pub(super) ending: Ending,
}

pub(super) enum Converted {
    Document(Box<Document>),
    Refresh(Url),
}

#[derive(Clone)]
pub(crate) struct Converter {
    max_response_bytes: usize,
    max_pdf_bytes: usize,
    max_pdf_pages: usize,
    read_pdf: bool,
    pdf_worker: Option<Arc<(PathBuf, Vec<String>)>>,
}

impl Converter {
    pub(crate) fn new(options: &Options, pdf_worker: Option<(PathBuf, Vec<String>)>) -> Self {
        Self {
            max_response_bytes: cap(options.max_response_bytes.0),
            max_pdf_bytes: cap(options.max_pdf_bytes.0),
            max_pdf_pages: cap(options.max_pdf_pages),
            read_pdf: options.read_pdf,
            pdf_worker: pdf_worker.map(Arc::new),
        }
    }

    /// Decides from the first bytes whether the rest is worth reading.
    pub(super) fn admit(&self, content_type: Option<&str>, bytes: &[u8], mode: Mode) -> Result<Kind, Error> {
        let kind = extract::sniff(content_type, &bytes[..bytes.len().min(SNIFF_BYTES)])?;
        let refusal = match (kind, mode) {
            (Kind::Pdf, _) if !self.read_pdf => "this is a PDF, and the operator has turned `read_pdf` off",
            (Kind::Pdf, Mode::Raw) => "a PDF has no raw text; use mode \"readable\"",
            _ => return Ok(kind),
        };
        Err(Error::new(ErrorCode::UnsupportedContentType, refusal))
    }

    pub(super) fn byte_cap(&self, kind: Kind) -> usize {
        if kind == Kind::Pdf { self.max_pdf_bytes } else { self.max_response_bytes }
    }

    pub(super) async fn convert(&self, source: Source, mode: Mode) -> Result<Converted, Error> {
        let Source { bytes, url, content_type, kind, ending } = source;
        let converter = self.clone();
        off_thread(kind, move |stop| {
            let mut input = converter.input(&bytes, Some(&url), content_type.as_deref(), mode);
            input.stop = stop;
            converter.convert_now(input, kind, &ending)
        })
        .await?
    }

    pub(crate) fn convert_local(&self, mut source: impl Read, request: &ExtractRequest) -> Result<Document, Error> {
        let url = request.url.as_deref().map(Url::parse).transpose();
        let url =
            url.map_err(|cause| Error::new(ErrorCode::InvalidUrl, format!("{cause}; give the page's absolute URL")))?;
        let mut read_up_to = |limit: usize, bytes: &mut Vec<u8>| {
            let read = source.by_ref().take(limit.saturating_sub(bytes.len()) as u64).read_to_end(bytes);
            read.map_err(|cause| Error::new(ErrorCode::InvalidArgs, format!("the input cannot be read: {cause}")))
        };
        let (mut bytes, content_type) = (Vec::with_capacity(USUAL_PAGE_BYTES), request.content_type.as_deref());
        read_up_to(SNIFF_BYTES, &mut bytes)?;
        let kind = self.admit(content_type, &bytes, request.mode)?;
        read_up_to(self.byte_cap(kind).saturating_add(1), &mut bytes)?;
        let ending = if bytes.len() > self.byte_cap(kind) { Ending::Capped } else { Ending::Complete };
        let mut input = self.input(&bytes, url.as_ref(), content_type, request.mode);
        input.stop = request.stop.clone();
        match self.convert_now(input, kind, &ending)? {
            Converted::Document(document) => Ok(*document),
            Converted::Refresh(target) => Err(extract::Error::Refresh(Box::new(target)).into()),
        }
    }

    /// The text of an error response, which may be empty; or an error if it is a bot wall.
    pub(super) async fn error_page(
        &self,
        bytes: &[u8],
        url: &Url,
        content_type: Option<String>,
    ) -> Result<String, Error> {
        let kind = match self.admit(content_type.as_deref(), bytes, Mode::Readable) {
            Ok(kind) if kind != Kind::Pdf => kind,
            _ => return Ok(String::new()),
        };
        let source = Source { bytes: bytes.to_vec(), url: url.clone(), content_type, kind, ending: Ending::Complete };
        match self.convert(source, Mode::Readable).await {
            Ok(Converted::Document(document)) => Ok(document.content),
            Err(error) if error.code() == ErrorCode::BotChallenge => Err(error),
            _ => Ok(String::new()),
        }
    }

    fn input<'a>(
        &'a self,
        bytes: &'a [u8],
        url: Option<&'a Url>,
        content_type: Option<&'a str>,
        mode: Mode,
    ) -> Input<'a> {
        let mut input = Input::new(bytes);
        input.url = url;
        input.content_type = content_type;
        input.mode = mode;
        input.max_pdf_pages = self.max_pdf_pages;
        input.pdf_worker =
            self.pdf_worker.as_deref().map(|(program, arguments)| (program.as_path(), arguments.as_slice()));
        input
    }

    fn convert_now(&self, mut input: Input<'_>, kind: Kind, ending: &Ending) -> Result<Converted, Error> {
        let cap = self.byte_cap(kind);
        let option = if kind == Kind::Pdf { "max_pdf_bytes" } else { "max_response_bytes" };
        let cut = match ending {
            Ending::Complete => None,
            Ending::Capped => Some(Error::new(
                ErrorCode::ResponseTooLarge,
                format!("the body is over the cap of {cap} bytes (`{option}`)"),
            )),
            Ending::Broken(cause) => {
                Some(Error::new(ErrorCode::HttpError, format!("the transfer broke off ({cause})")))
            }
        };
        if let Some(cut) = &cut {
            if kind == Kind::Pdf {
                return Err(Error::new(cut.code(), format!("{}, and a part of a PDF cannot be read", cut.message())));
            }
            input.bytes = without_cut_character(&input.bytes[..input.bytes.len().min(cap)]);
        }
        if input.mode == Mode::Raw && kind == Kind::Html && input.bytes.len() <= MAX_WALL_BYTES {
            let mut visible = input.clone();
            visible.mode = Mode::Full;
            if let Err(wall @ extract::Error::BotChallenge(_)) = extract::extract(&visible) {
                return Err(wall.into());
            }
        }
        match (extract::extract(&input), cut) {
            (Ok(mut document), cut) => {
                if let Some(cut) = cut {
                    document.incomplete = true;
                    document.warnings.push(format!("Only the start was read: {}.", cut.message()));
                }
                document.content.shrink_to_fit();
                Ok(Converted::Document(Box::new(document)))
            }
            (Err(extract::Error::Refresh(target)), _) => Ok(Converted::Refresh(*target)),
            // The text may well be in the part that is missing.
            (Err(extract::Error::NoText(_) | extract::Error::NeedsJavascript(_)), Some(cut)) => {
                Err(Error::new(cut.code(), format!("{}, and the part that was read has no text", cut.message())))
            }
            (Err(error), _) => Err(error.into()),
        }
    }
}

/// Half a character at the end would make a UTF-8 page look like some other encoding.
fn without_cut_character(bytes: &[u8]) -> &[u8] {
    match std::str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() => &bytes[..error.valid_up_to()],
        _ => bytes,
    }
}

/// Runs `work` on a blocking thread, and tells it to stop if this future is dropped.
async fn off_thread<T: Send + 'static>(kind: Kind, work: impl FnOnce(Stop) -> T + Send + 'static) -> Result<T, Error> {
    struct StopOnDrop(Stop);
    impl Drop for StopOnDrop {
        fn drop(&mut self) {
            self.0.raise();
        }
    }

    Phase::Queue.enter();
    let slots: &'static Semaphore = if kind == Kind::Pdf { &PDF_SLOTS } else { &PAGE_SLOTS };
    let slot = slots.acquire().await.expect("the semaphore is never closed");
    Phase::Conversion.enter();
    let guard = StopOnDrop(Stop::default());
    let stop = guard.0.clone();
    let finished = tokio::task::spawn_blocking(move || {
        let _held_until_the_work_ends = slot;
        work(stop)
    });
    finished
        .await
        .map_err(|_| Error::new(ErrorCode::ExtractionFailed, "the converter failed on this document; try mode \"raw\""))
}
