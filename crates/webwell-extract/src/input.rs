//! What a conversion is given.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::Error;

/// How much of a page to return, and in what form.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// The main content, as Markdown.
    #[default]
    Readable,
    /// The whole visible page, as Markdown.
    Full,
    /// The decoded source.
    Raw,
    /// The main content, as Markdown without the addresses of links and images.
    Text,
    /// The page's links.
    Links,
    /// The pages of a site. For one page, its links.
    Map,
    /// A picture of one page of a PDF or a TIFF file.
    Image,
}

impl Mode {
    /// Every mode, the default first.
    pub const ALL: &'static [Self] =
        &[Self::Readable, Self::Full, Self::Raw, Self::Text, Self::Links, Self::Map, Self::Image];

    /// Its name in arguments and records.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Readable => "readable",
            Self::Full => "full",
            Self::Raw => "raw",
            Self::Text => "text",
            Self::Links => "links",
            Self::Map => "map",
            Self::Image => "image",
        }
    }

    /// The mode whose content this one's is derived from, or itself.
    #[must_use]
    pub fn source(self) -> Self {
        match self {
            Self::Text => Self::Readable,
            Self::Links | Self::Map => Self::Full,
            mode => mode,
        }
    }
}

/// Bytes to convert, with what is known about them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Input<'a> {
    /// The body, with any transfer compression already undone.
    pub bytes: &'a [u8],
    /// Where the bytes came from. Without it, relative links stay relative.
    pub url: Option<&'a Url>,
    /// The `Content-Type` header, with its parameters.
    pub content_type: Option<&'a str>,
    /// The form of the result.
    pub mode: Mode,
    /// Pages past this many are left out, and the document is marked incomplete. 0 is no cap.
    pub max_pdf_pages: usize,
    /// Whether PDFs are read, compressed ones included.
    pub read_pdf: bool,
    /// A page of a PDF, counted from 1: the one that [`Mode::Image`] draws, and in other modes the one where OCR starts.
    pub pdf_page: usize,
    /// When the caller stops waiting. OCR reads no more pages than fit before it.
    pub deadline: Option<Instant>,
    /// The most memory that the worker may use, in bytes.
    pub worker_memory: usize,
    /// A program and its arguments, which serves one conversion of a binary file, PDF or other, in a child process.
    /// Without it such a file is parsed in this process, where a hostile file can abort it or exhaust its memory.
    pub pdf_worker: Option<(&'a Path, &'a [String])>,
    /// Ends the conversion early.
    pub stop: Stop,
}

impl<'a> Input<'a> {
    /// The default of [`worker_memory`](Self::worker_memory), which is enough for a file within the stated limits.
    pub const MAX_WORKER_MEMORY: usize = 1 << 30;

    /// Bytes of unknown type and origin, to be read in [`Mode::Readable`].
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            url: None,
            content_type: None,
            mode: Mode::default(),
            max_pdf_pages: 0,
            read_pdf: true,
            pdf_page: 1,
            deadline: None,
            worker_memory: Self::MAX_WORKER_MEMORY,
            pdf_worker: None,
            stop: Stop::default(),
        }
    }
}

/// A flag that another thread raises to end a conversion. Clones share it.
#[derive(Debug, Clone, Default)]
pub struct Stop {
    is_raised: Arc<AtomicBool>,
    /// With the number of checks so far.
    deadline: Option<Arc<(Instant, AtomicU32)>>,
}

impl Stop {
    /// Makes the conversion end soon with [`Error::Stopped`].
    pub fn raise(&self) {
        self.is_raised.store(true, Ordering::Relaxed);
    }

    /// The same flag, which for this copy and its clones also counts as raised from `deadline` on.
    #[must_use]
    pub fn or_at(&self, deadline: Instant) -> Self {
        Self { is_raised: self.is_raised.clone(), deadline: Some(Arc::new((deadline, AtomicU32::new(0)))) }
    }

    /// For inner loops, so it only now and then reads the clock.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        const CHECKS_PER_READING: u32 = 128;
        if let Some((_, checks)) = self.deadline.as_deref() {
            let count = checks.load(Ordering::Relaxed);
            checks.store(count.wrapping_add(1), Ordering::Relaxed);
            if count.is_multiple_of(CHECKS_PER_READING) {
                return self.check_now();
            }
        }
        if self.is_raised.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }

    pub(crate) fn check_now(&self) -> Result<(), Error> {
        let is_late = self.deadline.as_deref().is_some_and(|(deadline, _)| Instant::now() >= *deadline);
        if is_late || self.is_raised.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }
}
