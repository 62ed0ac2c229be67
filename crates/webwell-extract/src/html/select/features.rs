//! The features that the first forest reads. Training takes them from here, so any change needs new weights.

use std::ops::Range;

use super::hints::{self, Hints};
use super::layout::{Layout, WordSet, prose};
use super::lexicon::Opinion;
use super::measure::{Sums, Table, count, magnitude, offset, share, signed, totals_by};
use super::page::{Block, Page, inside};

const QUANTITIES: usize = 10;

struct Features<'a> {
    page: &'a Page,
    layout: &'a Layout,
    opinion: &'a Opinion,
    sums: Sums<QUANTITIES>,
    size: f32,
    prose: f32,
}

pub(super) fn features(page: &Page, layout: &Layout, opinion: &Opinion) -> Table {
    let blocks = &page.blocks;
    let sums = Sums::new(blocks.iter().enumerate().map(|(at, block)| {
        let size = block.counts.size as f32;
        [
            size,
            prose(block),
            block.linked as f32,
            opinion.wording[at] * size,
            opinion.blocks[at].total * size,
            (block.counts.commas + block.counts.stops) as f32,
            block.images.min(3) as f32,
            f32::from(block.level > 0),
            f32::from(block.counts.currencies > 0 && size < 60.0),
            if layout.twins[at] == at { 0.0 } else { size },
        ]
    }));
    let [size, prose, ..] = sums.over(&(0..blocks.len()));
    Features { page, layout, opinion, sums, size, prose }.table()
}

impl Features<'_> {
    fn table(&self) -> Table {
        let Self { page, layout, opinion, .. } = self;
        let groups: Vec<_> =
            (0..page.groups.len()).map(|at| (self.run(&page.groups[at].blocks), self.group(at))).collect();
        let briefs: Vec<_> = (0..page.blocks.len()).map(|at| self.brief(at)).collect();
        let twins = totals_by(&layout.twins, |_| [1.0]);
        let templates = totals_by(&layout.templates, |at| {
            let [size, _, linked, wording, ..] = self.sums.over(&(at..at + 1));
            [1.0, size, linked, wording]
        });
        let (title, description) = (WordSet::new(&page.title), WordSet::new(&page.description));
        let whole = self.whole();
        let mut hints: Vec<Hints> = Vec::with_capacity(page.groups.len());
        for (group, (run, _)) in page.groups.iter().zip(&groups) {
            let outer = hints.get(group.parent).copied().unwrap_or_default();
            hints.push(hints::within(outer, &page.markup[group.markup.clone()], (255 - run[1]).min(254)));
        }
        let mut section = self.run(&(0..0));

        let mut table = Table { cells: Vec::with_capacity(page.blocks.len() * 220), rows: page.blocks.len() };
        for (at, block) in page.blocks.iter().enumerate() {
            table.put(briefs[at]);
            table.put(own(block));
            table.put(hints::within(hints[block.group], &page.markup[block.markup.clone()], 255));
            table.put(self.place(at));
            let (markup, words) = (opinion.blocks[at], &page.words[block.words.clone()]);
            table.put([markup.own, markup.least, markup.most].map(signed));
            let headings = opinion.headings[at];
            table.put([headings.own, headings.total, headings.least].map(signed));
            table.put([&title, &description].map(|set| share(set.count(words), words.len() as f32 + 1.0)));
            table.put([magnitude(twins[layout.twins[at]][0]), count(at - layout.twins[at])]);
            let [members, size, linked, wording] = templates[layout.templates[at]];
            table.put([magnitude(members), magnitude(size / members), share(size, self.size), share(linked, size)]);
            table.put([signed(wording / (size + 1.0))]);

            for near in [at.wrapping_sub(1), at + 1] {
                table.put(briefs.get(near).copied().unwrap_or_default());
                table.put([page.blocks.get(near).map_or(128, |near| self.step(block, near))]);
            }
            table.put(self.window(&(at.saturating_sub(5)..at)));
            table.put(self.window(&(at + 1..at + 6)));
            let run = &layout.sections[at];
            if run.start == at {
                section = self.run(run);
            }
            table.put([section[0], section[3], section[4], section[5], count(at - run.start)]);
            table.put([briefs[run.start][2], briefs[run.start][3]]);

            for view in layout.views[block.group] {
                table.put(groups[view].0);
                table.put(groups[view].1);
            }
            let parent = &page.groups[block.group].blocks;
            table.put([count((at - parent.start).min(10)), count(parent.end - at)]);
            table.put(whole);
        }
        table
    }

    /// What a block's neighbours know of it.
    fn brief(&self, at: usize) -> [u8; 5] {
        let block = &self.page.blocks[at];
        let size = block.counts.size as f32;
        let (wording, markup) = (self.opinion.wording[at], self.opinion.blocks[at].total);
        [magnitude(size), share(block.linked as f32, size), block.tag, signed(wording), signed(markup)]
    }

    fn step(&self, from: &Block, to: &Block) -> u8 {
        let depth = |block: &Block| f32::from(self.page.groups[block.group].depth);
        if from.group == to.group { 0 } else { offset(depth(to), depth(from)) }
    }

    fn window(&self, run: &Range<usize>) -> [u8; 3] {
        let [size, _, linked, wording, ..] = self.sums.over(run);
        [magnitude(size), share(linked, size), signed(wording / (size + 1.0))]
    }

    fn run(&self, run: &Range<usize>) -> [u8; 12] {
        let [size, prose, linked, wording, markup, marks, images, headings, prices, repeated] = self.sums.over(run);
        let blocks = run.len() as f32;
        [
            magnitude(size),
            share(size, self.size),
            share(prose, self.prose),
            magnitude(size / (blocks + 0.01)),
            share(linked, size),
            signed(wording / (size + 1.0)),
            signed(markup / (size + 1.0)),
            share(marks * 8.0, size),
            share(images, blocks),
            share(headings, blocks),
            share(prices, blocks),
            share(repeated, size),
        ]
    }

    fn group(&self, at: usize) -> [u8; 5] {
        let group = &self.page.groups[at];
        let [prose_before, prose_to_title] = [group.blocks.start, self.layout.title].map(|end| self.before(end)[1]);
        [
            group.tag,
            magnitude(self.layout.repeats[at]),
            signed(self.opinion.groups[at].own),
            offset(group.blocks.start as f32, self.layout.title as f32),
            signed(8.0 * (prose_before - prose_to_title) / (self.prose + 1.0)),
        ]
    }

    fn before(&self, end: usize) -> [f32; QUANTITIES] {
        self.sums.over(&(0..end))
    }

    /// Where a block is, against the page's ends, its title and its core.
    fn place(&self, at: usize) -> [u8; 13] {
        let Self { page, layout, .. } = self;
        let group = page.blocks[at].group;
        let ([size, prose, .., headings, _, _], title) = (self.before(at), self.before(layout.title));
        let (core, depth) = (&page.groups[layout.core], page.groups[group].depth);
        let [with_title, with_core] = layout.meets[group];
        [
            share(size, self.size),
            share(prose, self.prose),
            magnitude((self.prose - prose).min(3000.0)),
            count(page.blocks.len() - at),
            offset(at.min(layout.title + 40) as f32, layout.title as f32),
            offset(prose.min(title[1] + 3000.0), title[1]),
            offset(headings.min(title[7] + 8.0), title[7]),
            offset(at as f32, at.clamp(core.blocks.start, core.blocks.end - 1) as f32),
            depth,
            depth - with_title,
            depth - with_core,
            page.groups[page.blocks[layout.title].group].depth - with_title,
            core.depth - with_core,
        ]
    }

    /// The same for every block of the page.
    fn whole(&self) -> [u8; 14] {
        let Self { page, layout, .. } = self;
        let all = self.run(&(0..page.blocks.len()));
        let has = |bit: u16| u8::from(page.blocks.iter().any(|block| block.inside & bit != 0));
        let [article, documentation, service, forum, listing, collection, product, _] =
            self.opinion.kinds.map(|kind| share(kind, 1.0) / 16);
        [
            article,
            documentation,
            service,
            forum,
            listing,
            collection,
            product,
            magnitude(self.prose) / 4,
            share(self.prose, self.size) / 16,
            all[4] / 16,
            all[10] / 16,
            self.run(&page.groups[layout.core].blocks)[2] / 16,
            has(inside::MAIN),
            has(inside::ARTICLE),
        ]
    }
}

fn own(block: &Block) -> [u8; 29] {
    let counts = &block.counts;
    let of_size = |part: u32| share(part as f32, counts.size as f32);
    let within = |bit: u16| u8::from(block.inside & bit != 0);
    [
        magnitude((counts.size - block.linked) as f32),
        share(counts.words as f32 * 2.0, counts.size as f32),
        share(counts.capitalised as f32, counts.words as f32),
        of_size(counts.digits),
        of_size(counts.commas),
        of_size(counts.stops),
        of_size(counts.symbols),
        of_size(counts.currencies),
        of_size(block.bold),
        of_size(block.italic),
        counts.ending(),
        block.target,
        block.links.min(20) as u8,
        block.images.min(5) as u8,
        block.fields.min(5) as u8,
        u8::from(block.after_rule),
        within(inside::NAV),
        within(inside::FOOTER),
        within(inside::HEADER),
        within(inside::ASIDE),
        within(inside::MAIN),
        within(inside::ARTICLE),
        within(inside::FORM),
        within(inside::ITEM),
        within(inside::TABLE),
        within(inside::QUOTE),
        within(inside::FIGURE),
        within(inside::CONTROL),
        within(inside::CODE),
    ]
}
