//! Tells which format a file is in, by what is inside it, and reads it.

use anydoc::{ConvertError, Format, model};

use super::blocks::Translator;
use super::compound::{self, Compound};
use super::excel::{xls, xlsb, xlsx};
use super::package::{Package, damaged};
use super::rtf_asides::Asides;
use super::sections::Outline;
use super::{doc, docx, embedded, epub, listing, odf, ods, ppt, pptx, rtf, rtf_objects};
use crate::formats::limits::{self, label};
use crate::markdown::{Block, Span, Writer};
use crate::sniff::Probe;
use crate::{Document, Error, Input, Stop};

const ZIP: &str = "application/zip";
const COMPOUND: &str = "application/x-ole-storage";
const RTF: &str = "application/rtf";
const EPUB: &str = "application/epub+zip";
const DOC: &str = "application/msword";
const XLS: &str = "application/vnd.ms-excel";
const PPT: &str = "application/vnd.ms-powerpoint";
const OFFICE_XML: &str = "application/vnd.openxmlformats-officedocument.";
const OPEN_DOCUMENT: &str = "application/vnd.oasis.opendocument.";
pub(crate) const MEDIA_TYPES: &[&str] = &[ZIP, RTF, EPUB, DOC, XLS, PPT, OFFICE_XML, OPEN_DOCUMENT];

pub(crate) fn recognise<'p>(probe: &'p Probe) -> Option<&'p str> {
    let signatures: [(&[u8], _); 4] =
        [(b"PK\x03\x04", ZIP), (b"PK\x05\x06", ZIP), (compound::SIGNATURE, COMPOUND), (b"{\\rtf", RTF)];
    signatures.into_iter().find(|(signature, _)| probe.head.starts_with(signature)).map(|found| found.1)
}

/// What reading any file needs.
#[derive(Clone, Copy)]
struct Job<'a> {
    stop: &'a Stop,
    /// The documents that such a file embeds in turn are not opened.
    is_embedded: bool,
}

pub(crate) fn convert(input: &Input) -> Result<Document, Error> {
    let (content_type, mut document) = from_any(input.bytes, Job { stop: &input.stop, is_embedded: false })?;
    if document.content.trim().is_empty() {
        let nothing = Error::NoText("the document shows no text: it is empty, or holds only pictures".into());
        return Err(if document.incomplete { damaged() } else { nothing });
    }
    if document.incomplete {
        document.warnings.push("the file is damaged or cut short, so some of it is missing".into());
    }
    document.content_type = content_type;
    Ok(document)
}

fn from_any(bytes: &[u8], job: Job) -> Result<(String, Document), Error> {
    if bytes.starts_with(b"PK") {
        from_package(Package::open(bytes)?, job)
    } else if bytes.starts_with(compound::SIGNATURE) {
        from_compound_file(bytes, job)
    } else {
        Ok((RTF.into(), rich_text(bytes, job)?))
    }
}

fn from_package(mut package: Package, job: Job) -> Result<(String, Document), Error> {
    let stated = package.text("mimetype")?.unwrap_or_default();
    let open_document = stated.trim().strip_prefix(OPEN_DOCUMENT).map(|kind| kind.trim_end_matches("-template"));
    let links = package.relationships("")?;
    let usual = ["word/document.xml", "ppt/presentation.xml", "xl/workbook.xml", "xl/workbook.bin"]
        .into_iter()
        .find(|part| package.has(part));
    let main =
        links.iter().find(|link| link.kind == "officeDocument").map(|link| &*link.target).or(usual).unwrap_or_default();
    let book = package.has(epub::CONTAINER).then(|| epub::main_part(&mut package)).transpose()?;
    let about = book.as_deref().unwrap_or(if open_document.is_some() { "meta.xml" } else { "docProps/core.xml" });
    let about = package.optional(about)?;

    let edited = |outline, package: Package, format| text(&package.repack()?, format, outline, job);
    let office = |kind| format!("{OFFICE_XML}{kind}");
    let (content_type, mut document) = match (open_document, book, main.rsplit('/').next().unwrap_or_default()) {
        (Some(kind @ "spreadsheet"), ..) => (format!("{OPEN_DOCUMENT}{kind}"), ods::read(&mut package, job.stop)?),
        (Some(kind @ ("text" | "presentation")), ..) => {
            (format!("{OPEN_DOCUMENT}{kind}"), edited(odf::prepare(&mut package)?, package, Format::Odt)?)
        }
        (_, Some(book), _) => {
            (EPUB.into(), edited(epub::prepare(&mut package, &book, job.stop)?, package, Format::Epub)?)
        }
        (.., "workbook.bin") => {
            (format!("{XLS}.sheet.binary.macroenabled.12"), xlsb::read(&mut package, main, job.stop)?)
        }
        (.., name) if name.starts_with("workbook") => {
            (office("spreadsheetml.sheet"), xlsx::read(&mut package, main, job.stop)?)
        }
        (.., name) if name.starts_with("presentation") => {
            (office("presentationml.presentation"), edited(pptx::prepare(&mut package, main)?, package, Format::Pptx)?)
        }
        _ if main.starts_with("word/") || main.starts_with("document") => {
            (office("wordprocessingml.document"), edited(docx::prepare(&mut package, main)?, package, Format::Docx)?)
        }
        _ => return Ok((ZIP.into(), listing::list(package)?)),
    };
    if let Some(about) = about {
        let field = |names: &[&'static str]| names.iter().find_map(|name| label(&about.root().first(name)?.text()));
        // Templates leave such titles behind.
        let title = field(&["title"]).filter(|title| !["PowerPoint Presentation", "Word Document"].contains(&&**title));
        document.title = title.unwrap_or(document.title);
        document.metadata.author = field(&["initial-creator", "creator"]);
        // When a file was created, often as a template, says nothing of when it was published.
        document.metadata.published = field(&["date"]).filter(|_| content_type == EPUB);
        document.metadata.language = field(&["language"]);
    }
    Ok((content_type, document))
}

/// The formats of Office 97, and the wrapper around a newer file with a password.
fn from_compound_file(bytes: &[u8], job: Job) -> Result<(String, Document), Error> {
    match Format::from_bytes(bytes) {
        Some(Format::Doc) => Ok((DOC.into(), older_text(bytes, job)?)),
        Some(Format::Ppt) => {
            ppt::read(bytes).and_then(|(blocks, outline)| Ok((PPT.into(), write(blocks, outline, job)?)))
        }
        Some(_) => Ok((XLS.into(), xls::read(bytes, job.stop)?)),
        None => Err(match Compound::open(bytes) {
            Some(file) if file.has(compound::ENCRYPTED_PACKAGE) => limits::locked("document"),
            Some(_) => {
                Error::Unsupported("the body is a compound file, but not one of Word, Excel or PowerPoint".into())
            }
            None => damaged(),
        }),
    }
}

fn parse(bytes: &[u8], format: Format) -> Result<model::Document, Error> {
    anydoc::to_document(bytes, format).map_err(|error| match error {
        ConvertError::Encrypted => limits::locked("document"),
        ConvertError::ResourceLimit { limit, .. } => limits::over(format_args!(
            "{}",
            match limit {
                "max_xml_nodes" => "2 million XML nodes in one part",
                "max_xml_depth" | "max_record_depth" => "nesting",
                "max_grid_slots" | "max_expansion" => "4 million places in a table",
                _ => "128 MiB for a part and 512 MiB in all when unpacked",
            }
        )),
        ConvertError::Unsupported(_) => {
            Error::Unsupported("this version of the document's format cannot be read".into())
        }
        _ => damaged(),
    })
}

/// A text, a book or a presentation, by anydoc.
fn text(bytes: &[u8], format: Format, outline: Outline, job: Job) -> Result<Document, Error> {
    write(translate(&parse(bytes, format)?), outline, job)
}

fn older_text(bytes: &[u8], job: Job) -> Result<Document, Error> {
    match doc::prepare(bytes)? {
        Some((edited, outline)) => text(&edited, Format::Doc, outline, job),
        None => text(bytes, Format::Doc, Outline { is_damaged: true, ..Outline::default() }, job),
    }
}

fn rich_text(bytes: &[u8], job: Job) -> Result<Document, Error> {
    let (bytes, objects) = rtf_objects::take(bytes)?;
    let (bytes, is_whole) = rtf::prepare(&bytes)?;
    let mut outline = Outline { is_damaged: !is_whole, objects, ..Outline::default() };
    if let Some(asides) = Asides::find(&bytes) {
        asides.add_to(&mut outline, &translate(&parse(&asides.file, Format::Rtf)?));
    }
    text(&bytes, Format::Rtf, outline, job)
}

fn translate(parsed: &model::Document) -> Vec<Block> {
    let mut translator = Translator::new(parsed);
    let mut blocks = translator.blocks(&parsed.blocks);
    blocks.extend(parsed.notes.iter().map(|note| translator.note(note)));
    blocks
}

fn write(blocks: Vec<Block>, mut outline: Outline, job: Job) -> Result<Document, Error> {
    let inner =
        |bytes: &[u8]| (!job.is_embedded).then(|| from_any(bytes, Job { is_embedded: true, ..job }).ok()).flatten();
    let read = |bytes: &[u8]| inner(bytes).map(|(_, document)| document);
    let (blocks, is_damaged) = embedded::place(outline.arrange(blocks), outline.objects, job.stop, read)?;
    let (mut writer, mut title) = (Writer::default(), None);
    for block in blocks {
        if let (Block::Heading(_, spans), None) = (&block, &title) {
            title = label(&Span::text(spans));
        }
        writer.write(&block);
    }
    let hidden = outline.sections.iter().filter(|section| section.is_hidden).count();
    let warnings = (hidden > 0).then(|| format!("hidden slides were left out: {hidden}")).into_iter().collect();
    let incomplete = outline.is_damaged || is_damaged;
    Ok(Document { title: title.unwrap_or_default(), warnings, incomplete, ..writer.finish() })
}
