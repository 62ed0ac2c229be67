//! The element and attribute names that the reader tells apart, interned as small enums.

/// Stands for a lower-case name. It is exact up to nine letters, and can be taken as the name is read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct NameHash(u64);

impl NameHash {
    pub(crate) const fn of(name: &[u8]) -> Self {
        let (mut hash, mut at) = (Self(0), 0);
        while at < name.len() {
            hash = hash.add(name[at]);
            at += 1;
        }
        hash
    }

    #[inline]
    pub(super) const fn add(self, byte: u8) -> Self {
        Self(self.0.rotate_left(7) ^ byte as u64)
    }

    #[inline]
    const fn slot(self) -> usize {
        (self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - SLOTS.ilog2())) as usize
    }
}

const SLOTS: usize = 512;

/// An open-addressed table that is filled as the program is compiled.
struct Table<T>([(NameHash, Option<T>); SLOTS]);

impl<T: Copy> Table<T> {
    const fn new(entries: &[(NameHash, T)]) -> Self {
        let (mut slots, mut at) = ([(NameHash(0), None); SLOTS], 0);
        while at < entries.len() {
            let (name, value) = entries[at];
            let mut slot = name.slot();
            while slots[slot].1.is_some() {
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = (name, Some(value));
            at += 1;
        }
        Self(slots)
    }

    #[inline]
    fn get(&self, name: NameHash) -> Option<T> {
        let mut slot = name.slot();
        while self.0[slot].0 != name && self.0[slot].1.is_some() {
            slot = (slot + 1) % SLOTS;
        }
        self.0[slot].1
    }
}

/// Defines an enum of names with its parser. Names that mean the same to a reader share a variant.
macro_rules! names {
    ($(#[$doc:meta])* $kind:ident [$($extra:ident),*] { $($variant:ident = $($name:literal)|+,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum $kind { $($extra,)* $($variant,)* }

        impl $kind {
            #[inline]
            pub(crate) fn named(name: NameHash) -> Option<Self> {
                static TABLE: Table<$kind> = Table::new(&[$($((NameHash::of($name), $kind::$variant),)+)*]);
                TABLE.get(name)
            }
        }
    };
}

names! {
    /// The kind of a node. `Other` is any element not listed, custom elements included.
    /// Shaping makes `NoteRef`, which holds the label of a cited footnote, and `Sidenote`.
    Tag [Text, Other, NoteRef, Sidenote] {
        A = b"a", Abbr = b"abbr" | b"acronym", Address = b"address", Article = b"article", Aside = b"aside",
        B = b"b", Base = b"base", Blockquote = b"blockquote", Body = b"body", Br = b"br", Button = b"button",
        Caption = b"caption", Center = b"center", Cite = b"cite", Code = b"code" | b"tt" | b"samp",
        Dd = b"dd", Del = b"del" | b"s" | b"strike", Details = b"details", Dialog = b"dialog",
        Div = b"div" | b"hgroup" | b"search", Dl = b"dl", Dt = b"dt", Em = b"em" | b"var" | b"dfn",
        Fieldset = b"fieldset", Figcaption = b"figcaption", Figure = b"figure", Font = b"font" | b"big" | b"nobr",
        Footer = b"footer", Form = b"form",
        H1 = b"h1", H2 = b"h2", H3 = b"h3", H4 = b"h4", H5 = b"h5", H6 = b"h6",
        Head = b"head" | b"colgroup" | b"frameset", Header = b"header", Hr = b"hr", Html = b"html", I = b"i",
        Iframe = b"iframe", Img = b"img" | b"image", Input = b"input", Kbd = b"kbd", Label = b"label",
        Legend = b"legend", Li = b"li", Link = b"link", Main = b"main", Meta = b"meta", Nav = b"nav",
        Noscript = b"noscript", Ol = b"ol", Option = b"option" | b"optgroup", P = b"p", Picture = b"picture",
        Pre = b"pre" | b"listing", Q = b"q", Rp = b"rp", Rt = b"rt", Script = b"script", Section = b"section",
        Select = b"select" | b"datalist", Small = b"small", Span = b"span", Strong = b"strong", Style = b"style",
        Sub = b"sub", Summary = b"summary", Sup = b"sup", Svg = b"svg", Table = b"table", Tbody = b"tbody",
        Td = b"td", Template = b"template", Textarea = b"textarea", Tfoot = b"tfoot", Th = b"th", Thead = b"thead",
        Time = b"time", Title = b"title", Tr = b"tr", U = b"u" | b"ins" | b"mark", Ul = b"ul" | b"menu" | b"dir",
        Xmp = b"xmp", Plaintext = b"plaintext", Frame = b"frame", Object = b"object", Slot = b"slot",
        Media = b"video" | b"audio" | b"canvas" | b"applet", Fallback = b"noembed" | b"noframes",
        Void = b"area" | b"col" | b"embed" | b"keygen" | b"param" | b"source" | b"track" | b"wbr" | b"basefont"
            | b"bgsound" | b"mspace" | b"none" | b"mprescripts",
        Math = b"math" | b"m:math" | b"mml:math", MathJax = b"mjx-container", Mtext = b"mtext",
    }
}

names! {
    /// An attribute that the tree keeps. All others are skipped, which bounds the attributes of an element.
    /// Shaping sets `Note` to the label of a footnote, `KeepLines` where line breaks in text are shown, `Struck`,
    /// `Marker` to a list item's label, `Callout` on the title of a box, and `InnerIds` to the ids in a block of code,
    /// each after the number of its line. `Srcdoc` is kept only for a frame that is shown.
    Attr [Note, KeepLines, Struck, Marker, Callout, InnerIds, Srcdoc] {
        Class = b"class", Id = b"id", Href = b"href", Src = b"src", Style = b"style", Role = b"role",
        Alt = b"alt" | b"alttext", Title = b"title", Type = b"type", Name = b"name", Content = b"content",
        Property = b"property", Itemprop = b"itemprop", Itemtype = b"itemtype", Rel = b"rel", Lang = b"lang",
        Hidden = b"hidden", Open = b"open", Close = b"close", For = b"for", Media = b"media",
        Width = b"width", Height = b"height", Colspan = b"colspan", Rowspan = b"rowspan", Start = b"start",
        Checked = b"checked", Datetime = b"datetime", HttpEquiv = b"http-equiv", Action = b"action",
        Display = b"display", Encoding = b"encoding",
        AriaHidden = b"aria-hidden", AriaLabel = b"aria-label", AriaControls = b"aria-controls",
        AriaLabelledby = b"aria-labelledby", AriaExpanded = b"aria-expanded", AriaLevel = b"aria-level",
        ShadowRoot = b"shadowrootmode" | b"shadowroot",
        TestId = b"data-testid" | b"data-test-id" | b"data-component",
        LazySrc = b"data-src" | b"data-lazy-src" | b"data-original" | b"data-actualsrc" | b"data-lazy"
            | b"data-lazyload" | b"nitro-lazy-src",
        Language = b"data-lang" | b"data-language" | b"data-code-language" | b"language" | b"syntax"
            | b"data-enlighter-language",
        Srcset = b"srcset" | b"data-srcset", Color = b"color", Background = b"bgcolor" | b"background",
        Target = b"data-target" | b"data-bs-target" | b"data-tabs-target",
        Label = b"data-title" | b"data-label" | b"data-tab-name" | b"label" | b"tab",
        Tex = b"data-tex" | b"data-latex" | b"data-formula" | b"data-math",
        Reveal = b"x-show" | b"x-cloak" | b"v-cloak" | b"ng-cloak" | b"data-w-id" | b"data-aos"
            | b"data-framer-appear-id" | b"data-state",
        Data = b"data-preloaded" | b"data-page",
        Popover = b"popover", Readonly = b"readonly" | b"disabled", MaskedAddress = b"data-cfemail",
        Onclick = b"onclick", Line = b"data-line" | b"data-line-number",
    }
}

impl Tag {
    /// Whether the element starts and ends a line of text.
    #[rustfmt::skip]
    #[inline]
    pub(crate) fn is_block(self) -> bool {
        matches!(
            self,
            Self::Address | Self::Article | Self::Aside | Self::Blockquote | Self::Body | Self::Caption | Self::Center
                | Self::Dd | Self::Details | Self::Dialog | Self::Div | Self::Dl | Self::Dt | Self::Fieldset
                | Self::Figcaption | Self::Figure | Self::Footer | Self::Form | Self::H1 | Self::H2 | Self::H3
                | Self::H4 | Self::H5 | Self::H6 | Self::Header | Self::Hr | Self::Html | Self::Legend | Self::Li
                | Self::Main | Self::Nav | Self::Ol | Self::P | Self::Pre | Self::Section | Self::Summary
                | Self::Table | Self::Tbody | Self::Td | Self::Tfoot | Self::Th | Self::Thead | Self::Tr | Self::Ul
        )
    }

    /// 1 to 6 for a heading.
    #[inline]
    pub(crate) fn heading_level(self) -> Option<usize> {
        (Self::H1 as usize..=Self::H6 as usize)
            .contains(&(self as usize))
            .then(|| self as usize - Self::H1 as usize + 1)
    }

    #[inline]
    pub(crate) fn is_heading(self) -> bool {
        self.heading_level().is_some()
    }

    pub(crate) fn is_cell(self) -> bool {
        matches!(self, Self::Td | Self::Th)
    }

    /// Whether the element has no content and no end tag.
    #[rustfmt::skip]
    pub(super) fn is_void(self) -> bool {
        matches!(
            self,
            Self::Base | Self::Br | Self::Frame | Self::Hr | Self::Img | Self::Input | Self::Link | Self::Meta | Self::Void
        )
    }
}
