//! On a page whose content is a discussion, keeps every post and who wrote it.

use super::tree::{Attr, Dom, NodeId, Tag};

/// How far up from an author's name the post is looked for.
const MAX_CLIMB: usize = 8;

pub(super) fn complete(dom: &Dom, keep: &mut [bool]) {
    let (posts, authors) = find(dom);
    let kept_bytes = |nodes: std::ops::Range<NodeId>| -> usize {
        nodes.filter(|&id| keep[id]).map(|id| dom.text(id).trim_ascii().len()).sum()
    };
    // Comments under an article are not its content.
    if posts.len() < 2
        || 2 * posts.iter().map(|&post| kept_bytes(dom.descendants(post))).sum::<usize>() < kept_bytes(0..dom.len())
    {
        return;
    }
    for &post in &posts {
        // Where part of a post was chosen, what was left out is a quotation or a control.
        if !dom.descendants(post).any(|id| keep[id] && !dom.text(id).trim_ascii().is_empty()) {
            keep[post..dom.end(post)].fill(true);
        }
    }
    let holds_post =
        |node: NodeId| posts.get(posts.partition_point(|&post| post < node)).is_some_and(|&post| post < dom.end(node));
    let mut last = (0, String::new());
    for author in authors {
        if !dom.ancestors(author).take(MAX_CLIMB).any(|node| holds_post(node)) {
            continue;
        }
        let Some(name) = dom.descendants(author).take(20).find(|&node| dom.text(node).trim().chars().nth(1).is_some())
        else {
            continue;
        };
        // A name is often there twice between two posts, for wide and for narrow screens.
        let signature = (posts.partition_point(|&post| post < author), dom.text(name).trim().to_owned());
        if signature != last && signature.1.len() <= 60 {
            keep[name] = true;
            last = signature;
        }
    }
}

/// The bodies of posts and the names of authors, each in document order.
fn find(dom: &Dom) -> (Vec<NodeId>, Vec<NodeId>) {
    let (mut posts, mut authors) = (Vec::new(), Vec::new());
    let mut id = 0;
    while id < dom.len() {
        let part = match dom.tag(id) {
            Tag::Div
            | Tag::Span
            | Tag::Td
            | Tag::A
            | Tag::Blockquote
            | Tag::Section
            | Tag::H3
            | Tag::H4
            | Tag::Cite
            | Tag::Strong => part(dom, id),
            Tag::Nav | Tag::Aside => {
                id = dom.end(id);
                continue;
            }
            _ => None,
        };
        match part {
            Some(Part::Post) => posts.push(id),
            Some(Part::Author) => authors.push(id),
            None => {}
        }
        id = if part.is_some() { dom.end(id) } else { id + 1 };
    }
    (posts, authors)
}

#[derive(Clone, Copy)]
enum Part {
    Post,
    Author,
}

/// By the names that Stack Exchange, Discourse, GitHub, Hacker News, Reddit and the common forum engines use.
#[rustfmt::skip]
fn part(dom: &Dom, id: NodeId) -> Option<Part> {
    let is_small = dom.end(id) - id < 30;
    dom.attrs(id).find_map(|(name, value)| match name {
        Attr::Itemprop if matches!(value, "text" | "commentText") => Some(Part::Post),
        Attr::Itemprop if value == "author" && is_small => Some(Part::Author),
        Attr::Class => value.split_ascii_whitespace().find_map(|class| match class.as_bytes() {
            b"js-post-body" | b"post-text" | b"comment-copy" | b"cooked" | b"js-comment-body" | b"commtext" | b"toptext"
            | b"bbWrapper" | b"messageText" | b"postcontent" | b"post_body" | b"js-post__content-text" | b"t_f"
            | b"usertext-body" | b"reply_content" | b"topic_content" | b"lia-message-body-content" | b"Post-body"
            | b"bbp-reply-content" | b"bbp-topic-content" | b"userContent" | b"comment_text" 
            | b"d_post_content" => Some(Part::Post),
            b"content" if dom.ancestors(id).take(2).any(|node| dom.has_class(node, "postbody")) => Some(Part::Post),
            b"user-details" | b"comment-user" | b"creator" | b"author" | b"username" | b"username-coloured" | b"hnuser"
            | b"message-name" | b"bigusername" | b"bbp-author-name" | b"authi" | b"Username" | b"PostUser-name"
            | b"lia-user-name-link" | b"p_author_name" | b"postauthor" | b"u-author" if is_small => Some(Part::Author),
            _ => None,
        }),
        _ => None,
    })
}
