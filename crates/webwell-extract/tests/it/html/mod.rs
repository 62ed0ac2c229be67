//! Reading HTML, through the public API.

mod anchors;
mod cases;
mod formulas;
mod hidden;
mod limits;
mod links;
mod metadata;
mod obstacles;
mod omitted;
mod paging;
mod round_trip;
mod snapshots;
mod threads;
mod values;

use webwell_extract::{Document, Error, Input, Mode, extract};

const PROSE: &str = "The ferry leaves the north pier on the hour, calls at both islands, and is back before the tide turns. \
    Tickets are sold on board, and the crew will hold the boat for the school bus when it is late.";

fn convert(html: &str, mode: Mode) -> Result<Document, Error> {
    let url = "https://example.com/docs/page".parse().unwrap();
    let mut input = Input::new(html.as_bytes());
    (input.url, input.content_type, input.mode) = (Some(&url), Some("text/html; charset=utf-8"), mode);
    extract(&input)
}

fn full(html: &str) -> String {
    convert(html, Mode::Full).unwrap().content
}
