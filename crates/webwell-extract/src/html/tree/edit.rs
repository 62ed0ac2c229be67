//! Changes to a tree, gathered while it is read and applied in one pass.

use super::{Attr, Dom, Node, NodeId, Span, Tag};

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
            attrs: Vec::new(),
            text: String::new(),
            text_start: dom.source.len() + dom.owned.len(),
        }
    }

    pub(crate) fn remove(&mut self, id: NodeId) {
        self.tags[id] = None;
    }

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
        let mut nodes: Vec<Node> = Vec::with_capacity(dom.len() + 2 * self.inserts.len());
        let mut inserts = self.inserts.into_iter().peekable();
        // The new id and old end of each open element.
        let mut open: Vec<(u32, u32)> = Vec::new();
        let mut id = 0;
        loop {
            while let Some((closed, _)) = open.pop_if(|top| top.1 as usize <= id) {
                nodes[closed as usize].end = nodes.len() as u32;
            }
            let Some(&node) = dom.nodes.get(id) else { break };
            let parent = open.last().map_or(0, |top| top.0);
            while let Some(insert) = inserts.next_if(|insert| insert.before <= id) {
                if insert.before == id {
                    insert.append(parent, &mut nodes, &mut dom.attrs);
                }
            }
            let Some(tag) = self.tags[id] else {
                id = node.end as usize;
                continue;
            };
            let new = nodes.len() as u32;
            if node.end as usize > id + 1 {
                open.push((new, node.end));
            }
            nodes.push(Node { tag, parent, end: new + 1, data: node.data });
            id += 1;
        }
        dom.nodes = nodes;
    }
}

impl Insert {
    fn append(self, mut parent: u32, nodes: &mut Vec<Node>, attrs: &mut Vec<(Attr, Span)>) {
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
