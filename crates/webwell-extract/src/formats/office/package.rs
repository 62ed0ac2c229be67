//! A ZIP archive of XML parts, read within the limits on unpacked size.

use std::io::{Cursor, Read, Write};

use foldhash::HashMap;
use url::Url;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::marks::Edits;
use super::objects::Object;
use crate::Error;
use crate::formats::limits::{self, MAX_PACKAGE_BYTES, MAX_PART_BYTES, MAX_ZIP_ENTRIES, MIB};
use crate::formats::xml::{Node, Xml};

/// Parts that hold no text. anydoc would unpack them all.
const MEDIA: [&str; 17] = [
    "png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp", "svg", "emf", "wmf", "wdp", "bin", "pdf", "mp4", "ttf",
    "otf",
];

pub(super) struct Package<'a> {
    pub(super) zip: ZipArchive<Cursor<&'a [u8]>>,
    /// By name in lower case, as Office compares names.
    indexes: HashMap<String, usize>,
    unpacked: usize,
    replaced: HashMap<usize, String>,
}

/// A link from one part of an Office file.
pub(super) struct Relationship {
    pub(super) id: String,
    /// The last word of its type, such as `slide`.
    pub(super) kind: String,
    /// A part's name, or an outside address as it is written.
    pub(super) target: String,
}

pub(super) fn damaged() -> Error {
    limits::damaged("document or archive")
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged())?;
        if zip.len() > MAX_ZIP_ENTRIES {
            return Err(limits::over(format_args!("{MAX_ZIP_ENTRIES} files in an archive")));
        }
        let indexes = (0..zip.len()).filter_map(|index| Some((key(zip.name_for_index(index)?), index))).collect();
        Ok(Self { zip, indexes, unpacked: 0, replaced: HashMap::default() })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.indexes.contains_key(&key(name))
    }

    pub(super) fn bytes(&mut self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some(&index) = self.indexes.get(&key(name)) else { return Ok(None) };
        let file = self.zip.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => limits::locked("archive"),
            _ => damaged(),
        })?;
        let size = usize::try_from(file.size()).unwrap_or(usize::MAX);
        self.unpacked = self.unpacked.saturating_add(size);
        if size > MAX_PART_BYTES || self.unpacked > MAX_PACKAGE_BYTES {
            let (part, all) = (MAX_PART_BYTES / MIB, MAX_PACKAGE_BYTES / MIB);
            return Err(limits::over(format_args!("{part} MiB for a part and {all} MiB in all when unpacked")));
        }
        // The stated size may be a lie. One byte more than it shows that, and has the checksum tested.
        let mut bytes = Vec::with_capacity(size + 1);
        if file.take(size as u64 + 1).read_to_end(&mut bytes).map_err(|_| damaged())? > size {
            return Err(damaged());
        }
        Ok(Some(bytes))
    }

    pub(super) fn text(&mut self, name: &str) -> Result<Option<String>, Error> {
        Ok(self.bytes(name)?.map(decoded))
    }

    /// A part that the document can do without: `None` if it is absent or damaged. A limit is still an error.
    pub(super) fn optional_bytes(&mut self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.bytes(name).or_else(|error| if error == damaged() { Ok(None) } else { Err(error) })
    }

    /// The same, as XML.
    pub(super) fn optional(&mut self, name: &str) -> Result<Option<Xml>, Error> {
        let xml = self.optional_bytes(name)?.map(|bytes| Xml::parse(decoded(bytes))).transpose()?;
        Ok(xml.flatten().filter(|xml| xml.is_whole))
    }

    pub(super) fn required(&mut self, name: &str) -> Result<Xml, Error> {
        self.optional(name)?.ok_or_else(damaged)
    }

    /// The links from a part, or from the package itself if the name is empty.
    pub(super) fn relationships(&mut self, part: &str) -> Result<Vec<Relationship>, Error> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |at| at + 1));
        let Some(xml) = self.optional(&format!("{folder}_rels/{file}.rels"))? else { return Ok(Vec::new()) };
        let read = |link: Node| {
            let target = link.attr("Target")?;
            Some(Relationship {
                id: link.attr("Id")?.into_owned(),
                kind: link.attr("Type")?.rsplit('/').next()?.to_owned(),
                target: if link.attr_is("TargetMode", &["External"]) {
                    target.into_owned()
                } else {
                    resolve(part, &target)?
                },
            })
        };
        Ok(xml.root().children().filter_map(read).collect())
    }

    /// The first part that one of `links` of this kind leads to.
    pub(super) fn related(&mut self, links: &[Relationship], kind: &str) -> Result<Option<Xml>, Error> {
        links.iter().find(|link| link.kind == kind).map_or(Ok(None), |link| self.optional(&link.target))
    }

    /// The file that an `OLEObject` or an `oleObj` element embeds, if it is of a kind that may be read.
    pub(super) fn object(
        &mut self,
        element: Node,
        links: &HashMap<&str, &Relationship>,
    ) -> Result<Option<Object>, Error> {
        let program = element.attr("ProgID").or_else(|| element.attr("progId")).unwrap_or_default();
        let is_known =
            ["Equation.", "Excel.", "MSGraph.", "PowerPoint.", "Word."].iter().any(|start| program.starts_with(start));
        let Some(link) = links.get(link_id(element)).filter(|_| is_known) else { return Ok(None) };
        Ok(self.optional_bytes(&link.target)?.map(Object::from_file))
    }

    /// Some parts of a folder, as an archive of their own.
    pub(super) fn folder(&mut self, folder: &str, names: &[&str]) -> Result<Vec<u8>, Error> {
        let mut out = ZipWriter::new(Cursor::new(Vec::new()));
        for &name in names {
            let Some(bytes) = self.optional_bytes(&format!("{folder}/{name}"))? else { continue };
            out.start_file(name, stored()).map_err(|_| damaged())?;
            out.write_all(&bytes).map_err(|_| damaged())?;
        }
        Ok(out.finish().map_err(|_| damaged())?.into_inner())
    }

    pub(super) fn edit(&mut self, name: &str, xml: &Xml, edits: Edits) {
        if let Some(&index) = self.indexes.get(&key(name)) {
            self.replaced.insert(index, xml.edited(edits));
        }
    }

    /// The archive with its edits, and without its media.
    pub(super) fn repack(mut self) -> Result<Vec<u8>, Error> {
        let mut out = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.zip.len() {
            let file = self.zip.by_index_raw(index).map_err(|_| damaged())?;
            let name = key(file.name());
            if let Some(text) = self.replaced.remove(&index) {
                out.start_file(file.name(), stored()).map_err(|_| damaged())?;
                out.write_all(text.as_bytes()).map_err(|_| damaged())?;
            } else if !file.is_dir() && !name.rsplit('.').next().is_some_and(|ending| MEDIA.contains(&ending)) {
                out.raw_copy_file(file).map_err(|_| damaged())?;
            }
        }
        Ok(out.finish().map_err(|_| damaged())?.into_inner())
    }
}

fn stored() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(CompressionMethod::Stored)
}

fn decoded(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| encoding_rs::UTF_8.decode(error.as_bytes()).0.into_owned())
}

fn key(name: &str) -> String {
    name.trim_start_matches('/').replace('\\', "/").to_lowercase()
}

/// The name of the part that a reference in `part` leads to.
pub(super) fn resolve(part: &str, reference: &str) -> Option<String> {
    let url = Url::parse("zip://package/").ok()?.join(part).ok()?.join(reference).ok()?;
    Some(percent_encoding::percent_decode_str(url.path().strip_prefix('/')?).decode_utf8_lossy().into_owned())
}

/// The links by their ids.
pub(super) fn by_id(links: &[Relationship]) -> HashMap<&str, &Relationship> {
    links.iter().map(|link| (&*link.id, link)).collect()
}

/// The id of the link that an element refers to. It may also have an `id` of its own, which has no prefix.
pub(super) fn link_id(node: Node<'_>) -> &str {
    node.attributes().find(|(name, _)| name.ends_with(":id")).map_or("", |(_, id)| id)
}
