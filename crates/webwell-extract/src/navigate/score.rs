//! BM25 over chunks. A term also counts, for less, when it stands in a chunk's headings, table header or neighbours.

use super::chunks::Chunk;
use super::query::Term;

const K1: f32 = 0.9;
const B: f32 = 0.5;

/// What one occurrence nearby is worth, beside one in the chunk itself.
const IN_HEADING: f32 = 0.8;
const IN_TABLE_HEADER: f32 = 0.5;
const IN_NEIGHBOUR: f32 = 0.15;
/// A heading counts for this share of itself one level further down.
const PER_LEVEL: f32 = 0.4;

/// A score for each chunk: 0 unless it or its context matches.
///
/// The terms' hits index the chunks and then the headings. `parents` has each heading's parent.
pub(super) fn scores(terms: &[Term], chunks: &[Chunk], lengths: &[u32], parents: &[Option<usize>]) -> Vec<f32> {
    let count = chunks.len();
    let mean_length = (lengths[..count].iter().map(|&length| length as f32).sum::<f32>() / count as f32).max(1.0);
    let norms: Vec<f32> = lengths[..count].iter().map(|&length| 1.0 - B + B * length as f32 / mean_length).collect();
    let header_chunks: Vec<Option<usize>> = (chunks.iter().map(|chunk| chunk.table_header.as_ref()))
        .map(|header| header.map(|header| chunks.partition_point(|chunk| chunk.range.end <= header.start)))
        .collect();
    let mut scores = vec![0.0; count];
    let mut found = vec![0.0_f32; lengths.len()];
    for term in terms.iter().filter(|term| !term.hits.is_empty()) {
        found.fill(0.0);
        for &hit in &term.hits {
            found[hit as usize] += 1.0;
        }
        let (in_chunk, in_heading) = found.split_at_mut(count);
        for (index, parent) in parents.iter().enumerate() {
            in_heading[index] = in_heading[index].min(1.0).max(parent.map_or(0.0, |up| in_heading[up] * PER_LEVEL));
        }
        let having = in_chunk.iter().filter(|&&hits| hits > 0.0).count() as f32;
        let rarity = (1.0 + (count as f32 - having + 0.5) / (having + 0.5)).ln();
        for (index, chunk) in chunks.iter().enumerate() {
            let beside = |other: usize| match chunks.get(other) {
                Some(neighbour) if neighbour.heading == chunk.heading => in_chunk[other].min(1.0),
                _ => 0.0,
            };
            let frequency = in_chunk[index] / norms[index]
                + IN_HEADING * chunk.heading.map_or(0.0, |heading| in_heading[heading])
                + IN_TABLE_HEADER * header_chunks[index].map_or(0.0, |header| in_chunk[header].min(1.0))
                + IN_NEIGHBOUR * (beside(index.wrapping_sub(1)) + beside(index + 1));
            scores[index] += term.weight * rarity * frequency * (K1 + 1.0) / (frequency + K1);
        }
    }
    scores
}
