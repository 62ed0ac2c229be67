//! Works out what a page shows: words, formulas, lines, boxes and images.
//!
//! `painter` runs the operators and leaves glyphs. Those that are hidden are dropped, formulas are rebuilt from
//! others, and the rest become words.

mod annotations;
mod corrections;
mod decoded;
mod fonts;
mod garbled;
mod glyph_names;
mod lexer;
mod ligatures;
mod math_fonts;
mod outlines;
mod overlaps;
mod painter;
mod paths;
mod show;
mod state;
mod vertical;
mod vowel_marks;
mod words;

use unpdf::parser::backend::{PageId, PdfBackend, RawBackend, ResourceScope};
use unpdf::parser::raw::{PdfObject, RawDocument};

use self::fonts::Fonts;
pub(super) use self::painter::WHITE;
use self::painter::{Canvas, Painter, on_page};
pub(super) use self::paths::Shapes;
pub(super) use self::words::Word;
use super::geometry::Rect;
pub(super) use super::glyphs::{Face, Role, Style, WORD_GAP};
use super::limits::MAX_PAGE_WORDS;
use super::math::{self, Conventions};
use super::objects::Dict;
use crate::{Error, Stop};

/// What a page shows.
pub(super) struct Painted {
    pub bounds: Rect,
    /// In drawing order.
    pub words: Vec<Word>,
    pub shapes: Shapes,
    /// Each is a paragraph of Markdown.
    pub comments: Vec<String>,
    /// The share of the page under images. Overlaps count twice.
    pub image_share: f32,
    /// How many glyphs have no known character.
    pub undecoded: usize,
    /// How many glyphs seem to have the wrong character.
    pub garbled: usize,
    /// Whether some content was damaged or past a limit.
    pub partial: bool,
}

/// Paints the pages of one file.
pub(super) struct PagePainter<'a> {
    file: &'a RawBackend,
    objects: &'a RawDocument,
    fonts: Fonts<'a>,
    conventions: Conventions,
}

impl<'a> PagePainter<'a> {
    pub(super) fn new(file: &'a RawBackend, objects: &'a RawDocument) -> Self {
        Self { file, objects, fonts: Fonts::new(file, objects), conventions: Conventions::default() }
    }

    /// `number` counts from 1.
    pub(super) fn paint(&mut self, page: PageId, number: usize, stop: &Stop) -> Result<Painted, Error> {
        let bounds = on_page(self.file.crop_box(page));
        let content = self.file.page_content_with_losses(page);
        // The crate cannot inflate an empty stream, which is how some programs write a blank page.
        let streams = Dict::at(self.objects, page)
            .into_iter()
            .flat_map(|page| page.items(b"Contents").chain(page.get(b"Contents")));
        let empty =
            streams.filter_map(PdfObject::as_stream).filter(|stream| stream.raw_data.trim_ascii().is_empty()).count();
        let is_damaged = !content.as_ref().is_ok_and(|content| content.undecodable_streams <= empty);
        self.fonts.start_page();
        let mut painter = Painter::new(self.file, &mut self.fonts, bounds, stop);
        painter.run(&content.unwrap_or_default().data, ResourceScope::page(page), 0)?;
        let mut canvas = painter.canvas;

        remove_hidden(&mut canvas);
        let Canvas {
            seen: mut glyphs, mut unseen, mut shapes, mut rules_drawn_at, image_area, undecoded, partial, ..
        } = canvas;
        let image_share = image_area / bounds.area().max(1.0);
        // Invisible text is there to trick a machine, except over a scan, where it is what OCR read.
        if image_share > 0.5 && unseen.len() > glyphs.len() {
            glyphs.append(&mut unseen);
        }
        let struck: Vec<Rect> = self.file.struck_out_areas(page).into_iter().map(on_page).collect();
        let strikes = overlaps::strike(&mut glyphs, &shapes.rules, &struck);
        remove_marked(&mut shapes.rules, &strikes);
        remove_marked(&mut rules_drawn_at, &strikes);
        vertical::turn_columns(&mut glyphs);
        vowel_marks::attach(&mut glyphs);

        let (mut formulas, bars) = math::formulas(&glyphs, &shapes.rules, &rules_drawn_at, &mut self.conventions);
        remove_marked(&mut shapes.rules, &bars);
        for formula in formulas.iter_mut().filter(|formula| formula.is_doubtful) {
            formula.markdown =
                format!("{} [formula not fully rebuilt: see page {number} in mode image]", formula.markdown);
        }
        let mut words = words::words(&glyphs, formulas);
        let is_cut = words.len() > MAX_PAGE_WORDS;
        words.truncate(MAX_PAGE_WORDS);
        annotations::add_links(self.file, page, &mut words);
        let (comments, has_more) =
            Dict::at(self.objects, page).map(|page| annotations::read(page, &mut words)).unwrap_or_default();
        let (garbled, partial) = (garbled::garbled(&glyphs), partial || is_damaged || is_cut || has_more);
        Ok(Painted { bounds, words, shapes, comments, image_share, undecoded, garbled, partial })
    }
}

fn remove_hidden(canvas: &mut Canvas) {
    let hidden = overlaps::hidden(&canvas.seen, &canvas.fills);
    let (mut start, mut removed) = (0, 0);
    for drawn_at in &mut canvas.rules_drawn_at {
        removed += hidden[start..*drawn_at].iter().filter(|&&hidden| hidden).count();
        (start, *drawn_at) = (*drawn_at, *drawn_at - removed);
    }
    remove_marked(&mut canvas.seen, &hidden);
}

fn remove_marked<T>(items: &mut Vec<T>, marks: &[bool]) {
    let mut marks = marks.iter();
    items.retain(|_| marks.next() != Some(&true));
}
