//! The features that the second forest adds: what the first thought of everything around a block.

use std::ops::Range;

use super::layout::Layout;
use super::measure::{Sums, Table, count, magnitude, offset, share, signed, totals_by};
use super::page::Page;
use super::text::is_long;

/// A block with lower first odds than these is not looked at again.
pub(super) const HOPELESS: f32 = -4.0;
const TOPIC_BITS: u32 = 13;

pub(super) fn probability(odds: f32) -> f32 {
    1.0 / (1.0 + (-odds).exp())
}

/// One row for each block that is not hopeless.
pub(super) fn context(page: &Page, layout: &Layout, odds: &[f32]) -> Table {
    let (blocks, groups) = (&page.blocks, &page.groups);
    let chances: Vec<f32> = odds.iter().map(|&odds| probability(odds)).collect();
    let weights = |at: usize| {
        let size = blocks[at].counts.size as f32;
        [chances[at] * size, size]
    };
    let sums = Sums::new((0..blocks.len()).map(weights));
    let [expected, _] = sums.over(&groups[0].blocks);
    let mean = |run: Range<usize>| {
        let [wanted, size] = sums.over(&run);
        if size > 0.0 { level(wanted, size).max(1) } else { 0 }
    };
    // The one group that, kept whole, has the best expected F1.
    let fit = |at: usize| {
        let [wanted, size] = sums.over(&groups[at].blocks);
        2.0 * wanted / (size + expected + 1.0)
    };
    let best = (0..groups.len()).max_by_key(|&at| fit(at).to_bits()).unwrap_or(0);
    let body = &groups[best].blocks;
    let templates = totals_by(&layout.templates, weights);
    let twins = totals_by(&layout.twins, weights);
    let cousins = totals_by(&layout.cousins, |at| sums.over(&groups[at].blocks));
    let heads: Vec<usize> = layout.heads.iter().map(|head| head.unwrap_or(layout.title)).collect();
    let headed = totals_by(&heads, weights);
    let topics = topics(page, &chances);
    let sure = |at: &usize| chances[*at] > 0.7 && blocks[*at].counts.size > 40;
    let (mut previous, mut next) = (None, (0..blocks.len()).find(sure));

    let mut table = Table::default();
    for (at, block) in blocks.iter().enumerate().filter(|&(at, _)| odds[at] > HOPELESS) {
        if next == Some(at) {
            next = (at + 1..blocks.len()).find(sure);
        }
        let [own, size] = weights(at);
        let others =
            |[wanted, total]: [f32; 2]| if total > size { level(wanted - own, total - size).max(1) } else { 0 };
        let near = [at, at.wrapping_sub(1), at + 1];
        table.put(near.map(|near| odds.get(near).map_or(0, |&odds| signed(odds))));
        for reach in [4, 16] {
            table.put([mean(at.saturating_sub(reach)..at), mean(at + 1..at + 1 + reach)]);
        }
        let [wanted_before, _] = sums.over(&(0..at));
        table.put([share(wanted_before, expected), share(expected - wanted_before - own, expected)]);
        table.put([previous.map_or(255, |sure| count(at - sure)), next.map_or(255, |sure| count(sure - at))]);
        for view in layout.views[block.group] {
            let totals = sums.over(&groups[view].blocks);
            table.put([others(totals), share(totals[0], expected)]);
        }
        let (parent, section) = (&groups[block.group].blocks, &layout.sections[at]);
        table.put([mean(parent.start..at), mean(at + 1..parent.end), others(sums.over(section))]);
        table.put([signed(odds[section.start]), others(cousins[layout.cousins[block.group]])]);
        let template = templates[layout.templates[at]];
        table.put([others(template), share(template[0], expected), others(twins[layout.twins[at]])]);
        table.put([offset(at as f32, at.clamp(body.start, body.end - 1) as f32), level(fit(best), 1.0) / 8]);
        table.put([magnitude(expected) / 4, topics[at], others(headed[heads[at]])]);
        table.rows += 1;
        previous = Some(at).filter(sure).or(previous);
    }
    table
}

fn level(part: f32, whole: f32) -> u8 {
    (part / whole * 255.0) as u8
}

/// For each block, the share of its long words that other likely content has too.
fn topics(page: &Page, chances: &[f32]) -> Vec<u8> {
    let slots = |at: usize| {
        let words = page.words[page.blocks[at].words.clone()].iter();
        words.map(|&word| ((word >> (u32::BITS - TOPIC_BITS)) as usize, is_long(word)))
    };
    // The one block that has each word, counting from 1, or `MAX` if several do.
    let mut holders = vec![0u16; 1 << TOPIC_BITS];
    let name = |at: usize| (at % 0xFFF0) as u16 + 1;
    for at in (0..chances.len()).filter(|&at| chances[at] > 0.5) {
        for (slot, _) in slots(at) {
            holders[slot] = if holders[slot] == 0 || holders[slot] == name(at) { name(at) } else { u16::MAX };
        }
    }
    let shared = |at: usize| {
        let (mut found, mut total) = (0u32, 0u32);
        for (slot, long) in slots(at) {
            found += u32::from(long) & u32::from(holders[slot] != 0) & u32::from(holders[slot] != name(at));
            total += u32::from(long);
        }
        level(found as f32 + 0.5, total as f32 + 1.0)
    };
    (0..chances.len()).map(shared).collect()
}
