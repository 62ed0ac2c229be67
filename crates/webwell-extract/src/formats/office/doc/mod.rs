//! Edits a Word 97 document for anydoc. The names and offsets are those of the MS-DOC specification.
//!
//! The file lists the pieces that its text is made of. A new list leaves out what is hidden, adds marks and symbols, and
//! moves the text boxes into the main text, since anydoc reads only that and the notes.

mod file;
mod pieces;
mod styles;
mod text;

use std::ops::Range;

use foldhash::HashMap;

use self::file::{FIB_FLAGS, FIB_LANGUAGE, FIB_PIECES, FIB_STORY_LENGTHS, File, MAIN_STREAM, Story};
use self::pieces::Pieces;
use self::text::Text;
use super::binary::{number, take_counted};
use super::compound::{Compound, ENCRYPTED_PACKAGE, too_old};
use super::objects::Object;
use super::package::damaged;
use super::sections::{Outline, comment};
use crate::Error;
use crate::formats::limits::{MAX_LABEL_CHARS, locked};

const FIB_VERSION: usize = 0x02;
const FIB_COMMENT_MARKS: usize = 0xBA;
const FIB_COMMENTS: usize = 0xC2;
const FIB_HEADERS: usize = 0xF2;
const FIB_AUTHORS: usize = 0x1BA;
const FIB_SHAPES: usize = 0x1DA;
const FIB_TEXT_BOXES: usize = 0x25A;
const FIB_LIST_OVERRIDES: usize = 0x2EA;
/// Each kind of note, with the lists of its references and of its texts.
const NOTES: [(Story, usize, usize); 2] = [(Story::Footnotes, 0xAA, 0xB2), (Story::Endnotes, 0x20A, 0x212)];
/// The first parts of the headers' story are the lines above notes.
const NOTE_SEPARATORS: usize = 6;
const SHAPE_BYTES: usize = 26;
const TEXT_BOX_BYTES: usize = 22;
const COMMENT_MARK_BYTES: usize = 30;
const PARAGRAPH_ENDS: [u16; 3] = [0x07, 0x0C, 0x0D];
const WORD_95: usize = 105;
const ENGLISH: u16 = 0x0409;

/// `None` leaves it to anydoc to say what is wrong with the file.
pub(super) fn prepare(bytes: &[u8]) -> Result<Option<(Vec<u8>, Outline)>, Error> {
    let Some(mut compound) = Compound::open(bytes) else { return Ok(None) };
    // The wrapper of a newer file with a password may hold a stand-in for older programs.
    if compound.has(ENCRYPTED_PACKAGE) {
        return Err(locked("document"));
    }
    let version = compound.stream(MAIN_STREAM).and_then(|main| number(&main, FIB_VERSION, 2));
    if version.is_some_and(|version| (1..=WORD_95).contains(&version)) {
        return Err(too_old("Word"));
    }
    let Some(file) = File::open(&mut compound) else { return Ok(None) };
    // anydoc reserves room for as many as the count says, and a failure to get it ends the process.
    let overrides = file.part(FIB_LIST_OVERRIDES);
    if number(overrides, 0, 4).is_some_and(|count| count > overrides.len()) {
        return Err(damaged());
    }
    let Some((mut outline, objects)) = edit(file, &mut compound) else { return Ok(None) };
    for id in objects {
        let path = format!("/ObjectPool/_{}", (id as u32).cast_signed());
        outline.objects.add(Object::from_storage(&mut compound, &path))?;
    }
    Ok(Some((compound.into_bytes(), outline)))
}

/// Also gives the ids of the embedded files.
fn edit(mut file: File, compound: &mut Compound) -> Option<(Outline, Vec<usize>)> {
    let (text, mut pieces) = (Text::new(&file)?, Pieces::new(file.main.len()));
    let references = main_text(&file, &text, &mut pieces);
    let mut lengths = [0; Story::Endnotes as usize + 1];
    lengths[Story::Main as usize] = pieces.len();
    let mut lists = Vec::new();
    for (story, marks, texts) in NOTES {
        let (start, mut bounds) = (pieces.len(), vec![0]);
        for note in file.divide(story, texts, 0) {
            text.characters(note).for_each(|character| pieces.show(&character));
            bounds.push(pieces.len() - start);
        }
        lengths[story as usize] = pieces.len() - start;
        let moved = file.list(marks, 2).0.into_iter().map(|old| references.get(&old).copied().unwrap_or(usize::MAX));
        lists.extend(
            [(marks, moved.collect()), (texts, bounds)].into_iter().filter(|list| !file.part(list.0).is_empty()),
        );
    }
    let (outline, piece_table) = (outline(&file, &text), file.piece_table(&pieces.list)?);

    for (fib, positions) in lists {
        write(&mut file.table, number(&file.main, fib, 4)?, &positions)?;
    }
    write(&mut file.main, FIB_STORY_LENGTHS, &lengths)?;
    write(&mut file.main, FIB_PIECES, &[file.table.len(), piece_table.len()])?;
    // Text of one byte is Windows-1252 in any language, but anydoc goes by the language, and by a flag for East Asia.
    file.main[FIB_LANGUAGE..][..2].copy_from_slice(&ENGLISH.to_le_bytes());
    file.main[FIB_FLAGS + 1] &= !0x40;
    file.table.extend(piece_table);
    file.main.extend(pieces.added);
    compound.write(MAIN_STREAM, &file.main)?;
    compound.write(file.table_name, &file.table)?;
    Some((outline, pieces.objects))
}

/// Adds the main text, with each text box after the paragraph or the table that it is tied to. Gives the new position of
/// each reference to a note, by its old one.
fn main_text(file: &File, text: &Text, pieces: &mut Pieces) -> HashMap<usize, usize> {
    let references = NOTES.iter().flat_map(|&(_, marks, _)| {
        let (positions, entries) = file.list(marks, 2);
        positions.into_iter().take(entries.len())
    });
    let mut references: HashMap<_, _> = references.map(|old| (old, usize::MAX)).collect();
    let (mut boxes, anchors) = text_boxes(file);
    let (mut waiting, mut starts_paragraph) = (Vec::new(), false);
    let add = |pieces: &mut Pieces, range| text.characters(range).for_each(|character| pieces.show(&character));
    for character in text.characters(file.story(Story::Main)) {
        if starts_paragraph && !character.format.is_in_table {
            waiting.drain(..).for_each(|range| add(pieces, range));
        }
        starts_paragraph = PARAGRAPH_ENDS.contains(&character.unit) && !character.is_instruction;
        let position = character.piece.text.start;
        let tied = anchors.get(&position).map(|&index| std::mem::take(&mut boxes[index]));
        waiting.extend(tied.filter(|_| character.format.text.is_hidden != Some(true)));
        match references.get_mut(&position) {
            Some(moved) => *moved = pieces.keep(&character),
            None => pieces.show(&character),
        }
    }
    // Those in a group of shapes have no anchor of their own.
    waiting.into_iter().chain(boxes).for_each(|range| add(pieces, range));
    references
}

/// The text of each box, and the index of each by the position of its anchor.
fn text_boxes(file: &File) -> (Vec<Range<usize>>, HashMap<usize, usize>) {
    let texts = file.divide(Story::TextBoxes, FIB_TEXT_BOXES, TEXT_BOX_BYTES).into_iter();
    let all = texts.zip(file.list(FIB_TEXT_BOXES, TEXT_BOX_BYTES).1);
    // A deleted box stays, marked as one whose place can be used again.
    let (boxes, entries): (Vec<_>, Vec<_>) = all.filter(|(_, entry)| number(entry, 8, 2) == Some(0)).unzip();
    let indexes: HashMap<_, _> = entries.iter().zip(0..).map(|(entry, index)| (number(entry, 14, 4), index)).collect();
    let (positions, shapes) = file.list(FIB_SHAPES, SHAPE_BYTES);
    let anchor = |(position, shape): (usize, &[u8])| Some((position, *indexes.get(&number(shape, 0, 4))?));
    (boxes, positions.into_iter().zip(shapes).filter_map(anchor).collect())
}

/// The headers, footers and comments.
fn outline(file: &File, text: &Text) -> Outline {
    let mut outline = Outline::default();
    let headers = file.divide(Story::Headers, FIB_HEADERS, 0).into_iter().skip(NOTE_SEPARATORS);
    for part in headers.chain([file.story(Story::HeaderTextBoxes)]) {
        outline.running_lines.add(&text.line(part));
    }
    let mut names = file.part(FIB_AUTHORS);
    let authors: Vec<_> = std::iter::from_fn(|| take_counted(&mut names, 2)).collect();
    let marks = file.list(FIB_COMMENT_MARKS, COMMENT_MARK_BYTES).1;
    for (part, mark) in file.divide(Story::Comments, FIB_COMMENTS, 0).into_iter().zip(marks) {
        let author = number(mark, 20, 2).and_then(|index| authors.get(index));
        let author = author.map(|name| String::from_utf16_lossy(&name[..name.len().min(MAX_LABEL_CHARS)]));
        outline.comments.push(comment(&author.unwrap_or_default(), &text.line(part)));
    }
    outline
}

/// Writes numbers of four bytes over a stream.
fn write(stream: &mut [u8], at: usize, numbers: &[usize]) -> Option<()> {
    let bytes: Vec<_> = numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect();
    stream.get_mut(at..)?.get_mut(..bytes.len()).map(|place| place.copy_from_slice(&bytes))
}
