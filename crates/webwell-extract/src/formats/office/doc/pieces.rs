//! Makes a new list of pieces for a Word 97 document. Text that stays is named where it lies, and so keeps its format.

use super::file::Piece;
use super::text::Character;
use crate::formats::office::marks::{self, BASELINE};
use crate::formats::office::objects;

pub(super) struct Pieces {
    pub(super) list: Vec<Piece>,
    /// New text, which goes at the end of the main stream.
    pub(super) added: Vec<u8>,
    /// The ids of the embedded files that were given a mark, in the order of their marks.
    pub(super) objects: Vec<usize>,
    added_at: usize,
    shift: Option<char>,
}

impl Pieces {
    pub(super) fn new(stream_bytes: usize) -> Self {
        Self { list: Vec::new(), added: Vec::new(), objects: Vec::new(), added_at: stream_bytes, shift: None }
    }

    /// The characters so far.
    pub(super) fn len(&self) -> usize {
        self.list.last().map_or(0, |piece| piece.text.end)
    }

    /// Adds what a reader sees of a character, with marks.
    pub(super) fn show(&mut self, character: &Character) {
        let replacement = character.replacement();
        if replacement.as_ref().is_some_and(String::is_empty) {
            return;
        }
        let shift = character.format.text.shift.filter(|&mark| marks::is_mark(mark));
        self.shift_to(shift.filter(|_| character.is_text() && !character.is_instruction));
        match replacement {
            Some(text) => self.insert(&text),
            None => self.append(&character.piece),
        }
        self.insert(character.choice.as_deref().unwrap_or_default());
        if let Some(id) = character.object {
            self.insert(&objects::mark(self.objects.len()));
            self.objects.push(id);
        }
    }

    /// Adds a character as it is, and gives its position.
    pub(super) fn keep(&mut self, character: &Character) -> usize {
        self.shift_to(None);
        self.append(&character.piece);
        self.len() - 1
    }

    fn shift_to(&mut self, shift: Option<char>) {
        if std::mem::replace(&mut self.shift, shift) != shift {
            self.insert(&shift.unwrap_or(BASELINE).to_string());
        }
    }

    fn insert(&mut self, text: &str) {
        for unit in text.encode_utf16() {
            self.append(&Piece { text: 0..1, at: self.added_at + self.added.len(), width: 2, modifier: 0 });
            self.added.extend(unit.to_le_bytes());
        }
    }

    fn append(&mut self, piece: &Piece) {
        let start = self.len();
        match self.list.last_mut() {
            Some(last)
                if (last.at + last.text.len() * last.width, last.width, last.modifier)
                    == (piece.at, piece.width, piece.modifier) =>
            {
                last.text.end += 1;
            }
            _ => self.list.push(Piece { text: start..start + 1, ..*piece }),
        }
    }
}
