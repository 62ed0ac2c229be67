//! Reads a PowerPoint 97 presentation, in which anydoc tells neither slides apart nor which are hidden. The names and
//! offsets are those of the MS-PPT specification.

mod backgrounds;
mod shapes;
mod styles;

use std::io::Read;

use flate2::read::ZlibDecoder;
use foldhash::HashMap;

use self::backgrounds::{Background, Layer, SLIDE_ATOM};
use self::shapes::Reader;
use super::art::{Record, flattened, records};
use super::binary::{has_flag, number, terminated};
use super::compound::{Compound, too_old};
use super::marks;
use super::objects::{Object, Objects};
use super::package::damaged;
use super::sections::{Outline, Section, comment};
use super::text_style::Font;
use crate::Error;
use crate::formats::limits::{self, MAX_PART_BYTES};
use crate::markdown::Block;

const SLIDE_PERSIST: usize = 0x03F3;
const SLIDE_SHOW_INFO: usize = 0x03F9;
const OBJECT_LIST: usize = 0x0409;
const FONT_ENTITY: usize = 0x0FB7;
const STRING: usize = 0x0FBA;
const LINK_ATOM: usize = 0x0FD3;
const OBJECT_ATOM: usize = 0x0FC3;
const FOOTERS: usize = 0x0FD9;
const FOOTERS_ATOM: usize = 0x0FDA;
const SLIDE_LIST: usize = 0x0FF0;
const TAG_DATA: usize = 0x138B;
const COMMENT: usize = 0x2EE0;
const DUAL_STORAGE: &str = "/PP97_DUALSTORAGE";
const ENCRYPTED: usize = 0xF3D1_C4DF;
/// Which list of sheets, and which record of footers.
const SLIDES: usize = 0;
const MASTERS: usize = 1;
const NOTES: usize = 2;
const SLIDE_FOOTERS: usize = 3;

/// A slide, a master or a page of notes.
struct Slide<'a> {
    id: usize,
    /// The text of its placeholders, and then its own record.
    records: Vec<Record<'a>>,
    own: Option<Record<'a>>,
}

pub(super) fn read(bytes: &[u8]) -> Result<(Vec<Block>, Outline), Error> {
    let mut file = Compound::open(bytes).ok_or_else(damaged)?;
    // A file for both PowerPoint 95 and 97 has the newer form in a folder. Only the older has a `Header`.
    let folder = if file.has(DUAL_STORAGE) { DUAL_STORAGE } else { "" };
    if folder.is_empty() && file.has("Header") {
        return Err(too_old("PowerPoint"));
    }
    let [user, stream] = ["Current User", "PowerPoint Document"].map(|name| file.stream(&format!("{folder}/{name}")));
    let (user, stream) = user.zip(stream).ok_or_else(damaged)?;
    if number(&user, 12, 4) == Some(ENCRYPTED) {
        return Err(limits::locked("presentation"));
    }
    let (document, directory) = directory(&user, &stream).ok_or_else(damaged)?;
    let (fonts, links) = (fonts(document), links(document));
    let (objects, object_marks) = objects(document, &directory)?;
    let sheets = |list| sheets(document, list, &directory).into_iter();
    let notes: HashMap<_, _> = sheets(NOTES).map(|notes| (notes.id, notes.records)).collect();
    let masters = sheets(MASTERS).filter_map(|master| Some((master.id, Layer::new(master.own?)?))).collect();
    let read = |records: &[Record], background| {
        let mut blocks = Vec::new();
        Reader { fonts: &fonts, links: &links, objects: &object_marks, background }.read(records, 0, &mut blocks);
        blocks
    };
    let shared_footers = document.children().find(|all| all.kind == FOOTERS && all.instance() == SLIDE_FOOTERS);
    let (mut blocks, mut outline) = (Vec::new(), Outline { has_slides: true, objects, ..Outline::default() });
    for (index, slide) in sheets(SLIDES).enumerate() {
        let field = |kind, at, width| number(slide.own?.child(kind)?.body, at, width);
        outline.is_damaged |= slide.own.is_none();
        let is_hidden = field(SLIDE_SHOW_INFO, 10, 2).is_some_and(|flags| flags & 4 != 0);
        outline.sections.push(Section {
            is_hidden,
            comments: slide.own.map(comments).unwrap_or_default(),
            title: None,
        });
        let footers = slide.own.and_then(|own| own.child(FOOTERS)).or(shared_footers).filter(|_| !is_hidden);
        footers.into_iter().flat_map(footer_lines).for_each(|line| outline.running_lines.add(&line));
        blocks.push(Block::PageBreak { number: index, label: None });
        blocks
            .extend(read(&slide.records, slide.own.and_then(|own| Background::of(own, &masters)).unwrap_or_default()));
        let notes =
            field(SLIDE_ATOM, 16, 4).and_then(|id| notes.get(&id)).map(|notes| read(notes, Background::default()));
        blocks.extend(notes.filter(|notes| !notes.is_empty()).map(Block::Quote));
    }
    Ok((blocks, outline))
}

/// The document's record, and every record by its id. Each save appends those that it changed.
fn directory<'a>(user: &[u8], stream: &'a [u8]) -> Option<(Record<'a>, HashMap<usize, Record<'a>>)> {
    let at = |offset: usize| records(stream.get(offset..)?).next();
    let (mut directory, mut offset) = (HashMap::default(), number(user, 16, 4)?);
    let document = number(at(offset)?.body, 16, 4)?;
    loop {
        let save = at(offset)?.body;
        let mut entries = at(number(save, 12, 4)?)?.body;
        while let Some(head) = number(entries, 0, 4) {
            let (first, count) = (head & 0xF_FFFF, head >> 20);
            for index in 0..count {
                if let Some(record) = at(number(entries, 4 + 4 * index, 4)?) {
                    directory.entry(first + index).or_insert(record);
                }
            }
            entries = entries.get(4 + 4 * count..)?;
        }
        match number(save, 8, 4)? {
            earlier if earlier > 0 && earlier < offset => offset = earlier,
            _ => return Some((*directory.get(&document)?, directory)),
        }
    }
}

fn sheets<'a>(document: Record<'a>, list: usize, directory: &HashMap<usize, Record<'a>>) -> Vec<Slide<'a>> {
    let lists = document.children().filter(|record| record.kind == SLIDE_LIST && record.instance() == list);
    let entries: Vec<_> = lists.flat_map(Record::children).collect();
    let sheets = entries.chunk_by(|_, next| next.kind != SLIDE_PERSIST).map(|entry| {
        let own = number(entry[0].body, 0, 4).and_then(|id| directory.get(&id)).copied();
        Slide {
            id: number(entry[0].body, 12, 4).unwrap_or(0),
            records: entry.iter().copied().chain(own).collect(),
            own,
        }
    });
    sheets.collect()
}

/// In the order by which styles name them.
fn fonts(document: Record) -> Vec<Font> {
    let entities = flattened(document.body).filter(|atom| atom.kind == FONT_ENTITY);
    entities.map(|font| marks::symbol_font(&terminated(font.body))).collect()
}

/// Web addresses by their ids.
fn links(document: Record) -> HashMap<usize, String> {
    let link = |link: Record| {
        let url = string(link, 1).filter(|url| url.contains(':'))?;
        let fragment = string(link, 3).filter(|place| !place.is_empty()).map(|place| format!("#{place}"));
        Some((number(link.child(LINK_ATOM)?.body, 0, 4)?, url + &fragment.unwrap_or_default()))
    };
    document.child(OBJECT_LIST).into_iter().flat_map(Record::children).filter_map(link).collect()
}

/// The embedded files, and their marks by their ids.
fn objects(document: Record, directory: &HashMap<usize, Record>) -> Result<(Objects, HashMap<usize, String>), Error> {
    let (mut objects, mut marks, mut left) = (Objects::default(), HashMap::default(), MAX_PART_BYTES as u64);
    let lists = document.child(OBJECT_LIST).into_iter().flat_map(|list| flattened(list.body));
    for atom in lists.filter(|atom| atom.kind == OBJECT_ATOM) {
        let stored = number(atom.body, 16, 4).and_then(|id| directory.get(&id));
        let Some((id, stored)) = number(atom.body, 8, 4).zip(stored) else { continue };
        let mut file = Vec::new();
        // A compressed one opens with its size. Any part of a damaged one will fail to open.
        _ = match stored.instance() {
            0 => stored.body.take(left).read_to_end(&mut file),
            _ => ZlibDecoder::new(stored.body.get(4..).unwrap_or_default()).take(left).read_to_end(&mut file),
        };
        left -= file.len() as u64;
        marks.insert(id, objects.add(Object::from_file(file))?);
    }
    Ok((objects, marks))
}

/// One of the strings in a record, which their instances tell apart.
fn string(record: Record, instance: usize) -> Option<String> {
    record.children().find(|atom| atom.kind == STRING && atom.instance() == instance).map(|atom| terminated(atom.body))
}

/// The typed date and the footer, if the flag of each is set.
fn footer_lines(footers: Record<'_>) -> impl Iterator<Item = String> {
    let flags = footers.child(FOOTERS_ATOM).map_or(&[][..], |atom| atom.body);
    let is_shown = [has_flag(flags, 2, 0x01) && has_flag(flags, 2, 0x04), false, has_flag(flags, 2, 0x20)];
    (0..is_shown.len())
        .filter(move |&instance| is_shown[instance])
        .filter_map(move |instance| string(footers, instance))
}

fn comments(slide: Record) -> Vec<Block> {
    let tags = flattened(slide.body).filter(|atom| atom.kind == TAG_DATA);
    let notes = tags.flat_map(|tag| records(tag.body)).filter(|note| note.kind == COMMENT);
    notes.filter_map(|note| Some(comment(&string(note, 0).unwrap_or_default(), &string(note, 1)?))).collect()
}
