//! Holds the corpus in memory and answers `train/reader.py`.
//!
//! The first line of input lists the pages, and each later line is a request. A reply is its length, then its bytes.

use std::error::Error;
use std::fs;
use std::io::{Write, stdin, stdout};
use std::path::PathBuf;

use serde::Deserialize;
use url::Url;
use webwell_extract::Input;
use webwell_extract::training::{Disguise, Sample, Term, Weights, decode};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Request {
    want: Want,
    /// Page numbers, each with the blocks that are asked about.
    pages: Vec<(usize, Vec<usize>)>,
    weights: Option<PathBuf>,
    /// If this is given, the pages are first copied to the end of the list, and the request is about the copies.
    disguise: Option<Disguise>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Want {
    Texts,
    Kind,
    Wording,
    Markup,
    Heading,
    Rows,
    Markdown,
    Explain,
}

/// A row's odds, its number of features, and those features.
const ROW_BYTES: usize = 4 + 1 + 255;

fn main() -> Result<()> {
    let mut lines = stdin().lines();
    let pages: Vec<(PathBuf, String)> = serde_json::from_str(&lines.next().ok_or("no list of pages")??)?;
    let mut sources = Vec::new();
    for (path, url) in pages {
        sources.push((decode(&fs::read(path)?), Url::parse(&url).ok()));
    }
    // A page that is refused, such as a bot wall, has no blocks and no content.
    let read = |page: usize| {
        let (text, url) = &sources[page];
        let mut input = Input::new(text.as_bytes());
        input.url = url.as_ref();
        Sample::new(text, input).ok()
    };
    let mut samples: Vec<Option<Sample>> = (0..sources.len()).map(read).collect();
    for line in lines {
        let mut request: Request = serde_json::from_str(&line?)?;
        if let Some(disguise) = request.disguise {
            for (page, blocks) in &mut request.pages {
                samples.push(read(*page).map(|sample| sample.disguised(disguise, blocks)));
                *page = samples.len() - 1;
            }
        }
        let reply = answer(&samples, &request)?;
        let mut out = stdout().lock();
        out.write_all(&(reply.len() as u64).to_le_bytes())?;
        out.write_all(&reply)?;
        out.flush()?;
    }
    Ok(())
}

fn answer(samples: &[Option<Sample>], request: &Request) -> Result<Vec<u8>> {
    let bytes = request.weights.as_ref().map(fs::read).transpose()?;
    let weights = bytes.as_deref().and_then(Weights::parse).ok_or("the weights are missing or malformed");
    let mut reply = Vec::new();
    for (page, blocks) in &request.pages {
        let sample = samples[*page].as_ref();
        match (request.want, sample) {
            (Want::Texts, _) => put_json(&mut reply, &sample.map(Sample::texts).unwrap_or_default())?,
            (Want::Markdown, _) => {
                let weights = weights.as_ref().map_err(|&reason| reason)?;
                put_json(&mut reply, &sample.and_then(|sample| sample.markdown(weights).ok()))?;
            }
            (Want::Explain, _) => {
                let weights = weights.as_ref().map_err(|&reason| reason)?;
                put_json(&mut reply, &sample.and_then(|sample| sample.explain(weights).ok()).unwrap_or_default())?;
            }
            (Want::Kind, _) => put_terms(&mut reply, &sample.map(Sample::kind_terms).unwrap_or_default()),
            (_, None) => {}
            (Want::Wording, Some(sample)) => {
                for &at in blocks {
                    put_terms(&mut reply, &sample.wording_terms(at));
                }
            }
            (Want::Markup, Some(sample)) => {
                for &at in blocks {
                    put_terms(&mut reply, &sample.markup_terms(at));
                }
            }
            (Want::Heading, Some(sample)) => {
                for &at in blocks {
                    put_terms(&mut reply, &sample.heading_terms(at));
                }
            }
            (Want::Rows, Some(sample)) => {
                let rows = sample.rows(weights.as_ref().map_err(|&reason| reason)?);
                for (odds, features) in blocks.iter().map(|&at| &rows[at]) {
                    let end = reply.len() + ROW_BYTES;
                    reply.extend(odds.to_le_bytes());
                    reply.push(u8::try_from(features.len())?);
                    reply.extend(features);
                    reply.resize(end, 0);
                }
            }
        }
    }
    Ok(reply)
}

fn put_json(reply: &mut Vec<u8>, value: &impl serde::Serialize) -> Result<()> {
    serde_json::to_writer(&mut *reply, value)?;
    reply.push(b'\n');
    Ok(())
}

/// One row of a sparse matrix: pairs of a column and a value, ended by the column -1.
fn put_terms(reply: &mut Vec<u8>, terms: &[Term]) {
    for (slot, value) in terms.iter().map(|&(slot, value)| (slot as u32, value)).chain([(u32::MAX, 0.0)]) {
        reply.extend(slot.to_le_bytes());
        reply.extend(value.to_le_bytes());
    }
}
