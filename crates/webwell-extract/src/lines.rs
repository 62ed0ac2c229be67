//! Reads Markdown a line at a time, knowing only which lines are code, front matter or headings.

/// What a line is part of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Prose,
    FrontMatter,
    /// The line that opens a fenced code block.
    FenceStart,
    /// A later line of the block, the closing fence included.
    Code,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    /// With its line end.
    pub text: &'a str,
    pub start: usize,
    pub part: Part,
}

impl Line<'_> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim_ascii_start().is_empty()
    }
}

pub(crate) fn lines(content: &str) -> impl Iterator<Item = Line<'_>> {
    let front_matter = front_matter(content).len();
    let mut fence: Option<&str> = None;
    let mut start = 0;
    memchr::memchr_iter(b'\n', content.as_bytes()).map(|at| at + 1).chain([content.len()]).filter_map(move |end| {
        let text = &content[start..end];
        let part = if start < front_matter {
            Part::FrontMatter
        } else if let Some(opener) = fence {
            let bare = without_container(text).trim_ascii_end();
            if bare.starts_with(opener) && bare.bytes().all(|byte| byte == opener.as_bytes()[0]) {
                fence = None;
            }
            Part::Code
        } else {
            fence = fence_opener(text);
            if fence.is_some() { Part::FenceStart } else { Part::Prose }
        };
        let line = Line { text, start, part };
        start = end;
        (!text.is_empty()).then_some(line)
    })
}

/// The YAML block that opens a document, with both of its rules, or nothing.
pub(crate) fn front_matter(content: &str) -> &str {
    let mut lines = content.split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| line.trim_end() == "---") else { return "" };
    let mut end = first.len();
    for (index, line) in lines.enumerate() {
        end += line.len();
        if index == 0 && !line.contains(':') {
            break;
        }
        if line.trim_end() == "---" {
            return &content[..end];
        }
    }
    ""
}

fn without_container(line: &str) -> &str {
    &line[line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count()..]
}

fn fence_opener(line: &str) -> Option<&str> {
    let mut rest = without_container(line);
    // A fence may open on the first line of a list item.
    while let Some(item) = after_list_marker(rest) {
        rest = without_container(item);
    }
    let mark = *rest.as_bytes().first().filter(|mark| matches!(mark, b'`' | b'~'))?;
    let (opener, info) = rest.split_at(rest.bytes().take_while(|&byte| byte == mark).count());
    (opener.len() >= 3 && !(mark == b'`' && info.contains('`'))).then_some(opener)
}

pub(crate) fn after_list_marker(line: &str) -> Option<&str> {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let marks: &[char] = if digits == 0 { &['-', '*', '+'] } else { &['.', ')'] };
    line[digits..].strip_prefix(marks)?.strip_prefix(' ')
}

/// The level and the marked-up text of a `#` heading.
pub(crate) fn atx_heading(line: &str) -> Option<(u8, &str)> {
    let rest = line.trim_start_matches(' ');
    let level = rest.bytes().take_while(|&byte| byte == b'#').count();
    if !(1..=6).contains(&level) || line.len() - rest.len() > 3 {
        return None;
    }
    let text = rest[level..].strip_prefix([' ', '\t'])?.trim();
    let unclosed = text.trim_end_matches('#');
    Some((level as u8, if unclosed.ends_with(' ') { unclosed.trim_end() } else { text }))
}
