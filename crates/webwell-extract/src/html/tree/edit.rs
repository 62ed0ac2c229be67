//! Changes to a tree, gathered while it is read and applied in one pass.

use super::build::MAX_DEPTH;
use super::{Attr, BODY, Dom, Node, NodeId, Span, Tag};

/// An element to add, holding one text and at most one attribute.
struct Insert {
    before: NodeId,
    tag: Tag,
    attr: Option<(Attr, Span)>,
    text: Span,
}

/// Pending changes. Ids refer to the tree as it was before any of them.
pub(crate) struct Edits {
    /// Each node's new tag; `None` removes it with its subtree.
    tags: Vec<Option<Tag>>,
    inserts: Vec<Insert>,
    /// Placeholders, each with the element whose children take its place.
    fills: Vec<(NodeId, NodeId)>,
    attrs: Vec<(NodeId, Attr, Span)>,
    /// New text, which will follow what the tree already owns.
    text: String,
    text_start: usize,
}

impl Edits {
    pub(crate) fn new(dom: &Dom) -> Self {
        Self {
            tags: dom.nodes.iter().map(|node| Some(node.tag)).collect(),
            inserts: Vec::new(),
            fills: Vec::new(),
            attrs: Vec::new(),
            text: String::new(),
            text_start: dom.source.len() + dom.owned.len(),
        }
    }

    pub(crate) fn remove(&mut self, id: NodeId) {
        if id > BODY {
            self.tags[id] = None;
        }
    }

    #[inline]
    pub(crate) fn is_removed(&self, id: NodeId) -> bool {
        self.tags[id].is_none()
    }

    /// Changes an element's kind, unless it is removed.
    pub(crate) fn retag(&mut self, id: NodeId, tag: Tag) {
        self.tags[id] = self.tags[id].and(Some(tag));
    }

    pub(crate) fn set_attr(&mut self, id: NodeId, name: Attr, value: &str) {
        let value = self.own(value);
        self.attrs.push((id, name, value));
    }

    /// Adds an element with `text` in it, or with [`Tag::Text`] the bare text, as the previous sibling of `before`.
    /// It stays if `before` is removed.
    pub(crate) fn insert(&mut self, before: NodeId, tag: Tag, attr: Option<(Attr, &str)>, text: &str) {
        let attr = attr.map(|(name, value)| (name, self.own(value)));
        let text = self.own(text);
        self.inserts.push(Insert { before, tag, attr, text });
    }

    pub(crate) fn replace(&mut self, id: NodeId, tag: Tag, attr: Option<(Attr, &str)>, text: &str) {
        self.insert(id, tag, attr, text);
        self.remove(id);
    }

    /// Replaces the children of an element that has some.
    pub(crate) fn set_text(&mut self, dom: &Dom, id: NodeId, tag: Tag, text: &str) {
        for child in dom.children(id) {
            self.remove(child);
        }
        if !dom.descendants(id).is_empty() {
            self.insert(id + 1, tag, None, text);
        }
    }

    /// Moves the children of `source`, which no other call may name, to where `placeholder` is.
    pub(crate) fn fill(&mut self, placeholder: NodeId, source: NodeId) {
        self.remove(placeholder);
        self.remove(source);
        self.fills.push((placeholder, source));
    }

    fn own(&mut self, text: &str) -> Span {
        let span = Span::new(self.text_start + self.text.len(), text.len());
        self.text.push_str(text);
        span
    }

    pub(crate) fn apply(mut self, dom: &mut Dom) {
        dom.owned.push_str(&self.text);
        for (id, name, value) in self.attrs {
            // The first of a name wins, so the new value goes in front of a copy of the old ones.
            let (start, old) = (dom.attrs.len(), dom.nodes[id].data.range());
            dom.attrs.push((name, value));
            dom.attrs.extend_from_within(old);
            dom.nodes[id].data = Span::new(start, dom.attrs.len() - start);
        }
        self.inserts.sort_by_key(|insert| insert.before);
        self.fills.sort_unstable();
        let mut has_insert = vec![false; dom.len()];
        for insert in &self.inserts {
            has_insert[insert.before] = true;
        }
        let mut nodes: Vec<Node> = Vec::with_capacity(dom.len() + 2 * self.inserts.len());
        // For each new element that is open: its id, and the old ids that are still to be copied into it.
        let mut open = vec![(0, 0..dom.len())];
        while let Some((parent, rest)) = open.last_mut() {
            let (parent, id) = (*parent, rest.start);
            if id >= rest.end {
                nodes[parent as usize].end = nodes.len() as u32;
                open.pop();
                continue;
            }
            let node = dom.nodes[id];
            rest.start = node.end as usize;
            if has_insert[id] {
                let first = self.inserts.partition_point(|insert| insert.before < id);
                for insert in self.inserts[first..].iter().take_while(|insert| insert.before == id) {
                    insert.append(parent, &mut nodes, &mut dom.attrs);
                }
            }
            // Only a chain of fills can be deeper than the parser allows.
            if open.len() > 2 * MAX_DEPTH {
                continue;
            }
            if let Some(tag) = self.tags[id] {
                let new = nodes.len() as u32;
                nodes.push(Node { tag, parent, end: new + 1, data: node.data });
                if node.end as usize > id + 1 {
                    open.push((new, dom.descendants(id)));
                }
            } else if let Ok(at) = self.fills.binary_search_by_key(&id, |fill| fill.0) {
                open.push((parent, dom.descendants(self.fills[at].1)));
            }
        }
        dom.nodes = nodes;
    }
}

impl Insert {
    fn append(&self, mut parent: u32, nodes: &mut Vec<Node>, attrs: &mut Vec<(Attr, Span)>) {
        if self.tag != Tag::Text {
            let id = nodes.len() as u32;
            let data = Span::new(attrs.len(), usize::from(self.attr.is_some()));
            attrs.extend(self.attr);
            nodes.push(Node { tag: self.tag, parent, end: id + 2, data });
            parent = id;
        }
        nodes.push(Node { tag: Tag::Text, parent, end: nodes.len() as u32 + 1, data: self.text });
    }
}
