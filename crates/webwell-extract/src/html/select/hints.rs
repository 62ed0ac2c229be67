//! Families of class names with a known meaning. Token weights learn each name alone; a family is learned at once.

use super::text::{Token, name_token};

#[rustfmt::skip]
const FAMILIES: [&[&str]; COUNT] = [
    &["comment", "comments", "commentlist", "reply", "replies", "respond", "disqus", "discussion", "kommentar", "kommentare"],
    &["related", "recommended", "recommendations", "similar", "popular", "trending", "recent", "teaser", "upsell", "suggested", "outbrain", "taboola"],
    &["share", "sharing", "social", "newsletter", "subscribe", "signup", "promo", "cta", "ad", "ads", "advertisement", "sponsored", "donate"],
    &["nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs", "pagination", "toc", "filter", "filters", "facet", "dropdown"],
    &["footer", "copyright", "legal", "disclaimer", "disclosure", "colophon"],
    &["sidebar", "aside", "rail", "secondary"],
    &["modal", "popup", "dialog", "drawer", "tooltip", "popover", "cart", "login", "consent", "cookie", "hidden", "none", "sr", "mobile"],
    &["caption", "credit", "credits", "gallery", "figure", "photo"],
    &["author", "byline", "bio", "meta", "date", "tags", "signature", "profile"],
    &["review", "reviews", "testimonial", "testimonials", "rating"],
    &["faq", "faqs", "accordion", "tabpanel", "description", "specs", "specifications"],
    &["entry", "prose", "markdown", "richtext", "rich", "wysiwyg", "rte", "story", "body"],
    &["card", "tile", "product", "products", "results", "listing"],
    &["carousel", "slider", "swiper", "slick", "slide"],
];

pub(super) const COUNT: usize = 14;
const SLOT_BITS: u32 = 8;

/// An open-addressed table of each name's token and its family's bit.
static TABLE: [(Token, u16); 1 << SLOT_BITS] = {
    let mut table = [(0, 0); 1 << SLOT_BITS];
    let mut family = 0;
    while family < COUNT {
        let mut at = 0;
        while at < FAMILIES[family].len() {
            let token = name_token(FAMILIES[family][at]);
            let mut slot = (token >> (Token::BITS - SLOT_BITS)) as usize;
            while table[slot].1 != 0 {
                slot = (slot + 1) % table.len();
            }
            table[slot] = (token, 1 << family);
            at += 1;
        }
        family += 1;
    }
    table
};

/// Rules out nearly every other token without a search.
static MAYBE: [bool; 1 << 13] = {
    let mut maybe = [false; 1 << 13];
    let mut slot = 0;
    while slot < TABLE.len() {
        maybe[(TABLE[slot].0 >> 19) as usize] = true;
        slot += 1;
    }
    maybe
};

/// For each family, how much of the page lies outside the smallest enclosing element that it names. Zero for none.
pub(super) type Hints = [u8; COUNT];

/// Adds what an element's tokens name to the hints of its parent.
pub(super) fn within(mut hints: Hints, tokens: &[Token], strength: u8) -> Hints {
    for &token in tokens.iter().filter(|&&token| MAYBE[(token >> 19) as usize]) {
        let slots = ((token >> (Token::BITS - SLOT_BITS)) as usize..).map(|slot| TABLE[slot % TABLE.len()]);
        if let Some((_, bit)) = slots.take_while(|entry| entry.1 != 0).find(|entry| entry.0 == token) {
            hints[bit.trailing_zeros() as usize] = strength;
        }
    }
    hints
}
