//! The bounds on parsing, shaping and writing a page.

// Past these the page is refused.

/// The most elements and runs of text in one page.
pub(super) const MAX_NODES: usize = 1_000_000;
/// Spans are 32 bits wide, and must also cover the text that the tree owns.
pub(super) const MAX_SOURCE_BYTES: usize = 512 << 20;
/// Markdown may be this many times the size of its source, beyond a small page's allowance.
pub(super) const MAX_GROWTH: usize = 4;
pub(super) const SMALL_OUTPUT_BYTES: usize = 1 << 20;

// Past these something is left out, and a warning or a mark in the text says so.

/// The most selectors filed for one page, and the most steps taken to match them.
pub(super) const MAX_RULES: usize = 100_000;
pub(super) const MAX_MATCHING_STEPS: usize = 4_000_000;
/// How many frames with documents of their own may lie one inside another.
pub(super) const MAX_FRAME_DEPTH: usize = 2;
pub(super) const MAX_ALT_BYTES: usize = 1000;
pub(crate) const MAX_FIELD_BYTES: usize = 300;
pub(crate) const MAX_DESCRIPTION_BYTES: usize = 1000;
pub(super) const MAX_AUTHORS: usize = 10;

// Past these the text stays, in a plainer form.

/// Elements below this depth become siblings, as in Chromium.
pub(super) const MAX_DEPTH: usize = 512;
/// Below this depth plain formatting tags are ignored, so that unclosed ones cannot use up the rest.
pub(super) const MAX_FORMATTING_DEPTH: usize = 256;
/// Attributes that name or point to something are cut off here, since each may be read many times.
pub(super) const MAX_VALUE_BYTES: usize = 4096;
/// The most formulas that are taken from running text, the longest of them, and the delimiters tried for each.
pub(super) const MAX_DELIMITED: usize = 20_000;
pub(super) const MAX_DELIMITED_BYTES: usize = 2000;
pub(super) const MAX_DELIMITER_TRIES: usize = 64;
/// A wider table is written as plain blocks, and a span stops at this column.
pub(super) const MAX_COLUMNS: usize = 256;
/// The most places in a grid for each cell in the source, beyond a small table's allowance.
pub(super) const MAX_PLACES_PER_CELL: usize = 8;
pub(super) const SMALL_TABLE_PLACES: usize = 2048;
/// Longer text is referred to, and not repeated, in each further place that its cell spans.
pub(super) const MAX_REPEATED_BYTES: usize = 200;
/// The later lines of a longer paragraph go without the prefix of their list or quotation.
pub(super) const MAX_PREFIXED_BYTES: usize = 32 << 10;
/// A longer id is no anchor.
pub(super) const MAX_ID_BYTES: usize = 512;
/// A frame with a longer title is linked without it.
pub(super) const MAX_FRAME_TITLE_BYTES: usize = 120;

// How much of the page's styles and data is searched.

pub(super) const MAX_SELECTOR_BYTES: usize = 256;
/// A longer block of declarations is not searched again for each of its selectors or elements.
pub(super) const MAX_RESCANNED_BYTES: usize = 2000;
pub(super) const MAX_SELECTOR_SIBLINGS: usize = 64;
pub(super) const MAX_MATCHED_CLASSES: usize = 32;
/// How many custom properties may lead one to another, and how much is searched for their values in all.
pub(super) const MAX_VARIABLE_DEPTH: usize = 3;
pub(super) const MAX_VARIABLE_SEARCH_BYTES: usize = 64 << 20;
/// The most class lists, and the most inline styles, that are remembered.
pub(super) const MAX_REMEMBERED_STYLES: usize = 4096;
pub(super) const MAX_LINKED_DATA_BYTES: usize = 512 << 10;
pub(super) const MAX_LINKED_THINGS: usize = 64;
/// How far the end of a `noscript` is looked for from a frame or a style in it.
pub(super) const MAX_NOSCRIPT_BYTES: usize = 16 << 10;
/// How much of a class list or an id is cut into words.
pub(super) const MAX_NAME_BYTES: usize = 400;

// How far a step looks around an element. These keep the work linear, and cut nothing.

/// The next element, which white space may come before.
pub(super) const ADJACENT: usize = 2;
pub(super) const NEAR_SIBLINGS: usize = 3;
pub(super) const NEAR_ANCESTORS: usize = 3;
/// The boxes that a generator puts around a block of code or a formula.
pub(super) const WRAPPERS: usize = 4;
pub(super) const NEAR_NODES: usize = 8;
pub(super) const MAX_BLANK_SIBLINGS: usize = 4;
pub(super) const MAX_COLOUR_ANCESTORS: usize = 32;
pub(super) const MAX_TAB_SIBLINGS: usize = 100;
/// A long element is judged by this much of its start.
pub(super) const SAMPLED_NODES: usize = 200;
pub(super) const SAMPLED_BYTES: usize = 400;
pub(super) const SAMPLED_ROWS: usize = 20;
/// How far into an element a landmark, a heading or a language is looked for.
pub(super) const MAX_SEARCHED_NODES: usize = 2000;

// How large a part of each kind can be. A larger element is taken for something else.

pub(super) const MAX_LABEL_NODES: usize = 24;
pub(super) const MAX_LABEL_BYTES: usize = 120;
/// One button or link, then a bar of them.
pub(super) const MAX_CONTROL_NODES: usize = 16;
pub(super) const MAX_CONTROL_BYTES: usize = 30;
pub(super) const MAX_CONTROLS_NODES: usize = 1000;
pub(super) const MAX_NOTICE_NODES: usize = 80;
pub(super) const MAX_NOTICE_BYTES: usize = 1500;
pub(super) const MAX_CALLOUT_NODES: usize = 600;
pub(super) const MAX_ROLE_HEADING_NODES: usize = 20;
pub(super) const MAX_ROLE_HEADING_BYTES: usize = 200;
pub(super) const MAX_TAB_ROW_NODES: usize = 400;
pub(super) const MAX_PANELS: usize = 24;
pub(super) const MAX_WRAPPER_CHILDREN: usize = 12;
pub(super) const MAX_LANGUAGE_BYTES: usize = 20;
pub(super) const MAX_FORMULA_NODES: usize = 5000;
/// How far a row of a drawn matrix is filled with empty cells.
pub(super) const MAX_FORMULA_COLUMNS: usize = 32;
pub(super) const MAX_NOTE_NODES: usize = 500;
pub(super) const MAX_NOTE_LABEL_BYTES: usize = 12;
pub(super) const MAX_PRICE_NODES: usize = 12;
pub(super) const MAX_ICON_NODES: usize = 16;
pub(super) const MAX_ICON_SOURCE_BYTES: usize = 1000;
/// The start of a list item in which a heading makes it a card.
pub(super) const CARD_OPENING_NODES: usize = 40;
/// Without header cells, a cell with more nodes or text than this is a region of the page.
pub(super) const MAX_CELL_NODES: usize = 150;
pub(super) const MAX_CELL_BYTES: usize = 1000;
pub(super) const MAX_DATE_BYTES: usize = 64;
