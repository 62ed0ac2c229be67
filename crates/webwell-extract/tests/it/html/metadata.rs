use webwell_extract::Mode;

use super::convert;

fn fields(head: &str) -> [String; 6] {
    let document = convert(&format!("{head}<p>Some words."), Mode::Full).unwrap();
    let about = document.metadata;
    [Some(document.title), about.author, about.published, about.language, about.site_name, about.description]
        .map(Option::unwrap_or_default)
}

#[test]
fn meta_tags_are_read() {
    let head = "<html lang=en_GB><title> Tides &amp;\n times | Harbour </title><meta property=og:site_name content=Harbour>\
        <meta name=Author content='A. Pilot'><meta property=article:published_time content=2024-05-01>\
        <meta name=description content='When to sail.'>";
    assert_eq!(fields(head), ["Tides & times", "A. Pilot", "2024-05-01", "en-GB", "Harbour", "When to sail."]);
}

#[test]
fn linked_data_is_read_through_its_references() {
    let head = r##"<script type=application/ld+json>{"@graph":[{"headline":"Tides","datePublished":"2024-05-01",
        "author":[{"@id":"#a"},"B. Mate"],"publisher":{"name":"Harbour"}},{"@id":"#a","name":"A. Pilot"}]}</script>"##;
    assert_eq!(fields(head), ["Tides", "A. Pilot, B. Mate", "2024-05-01", "", "Harbour", ""]);
}

#[test]
fn marked_text_is_the_last_resort() {
    let head = "<script type=application/ld+json>{broken</script><svg><title>Icon</title></svg><h1>Tides</h1>\
        <a rel=author>A. Pilot</a><time itemprop=datePublished datetime=2024-05-01>May</time>";
    assert_eq!(fields(head), ["Tides", "A. Pilot", "2024-05-01", "", "", ""]);
}

#[test]
fn anchors_name_their_headings() {
    let html = "<p id=no>Intro é</p><section id=a><h2>One</h2></section><a name=b></a><h2 id=c>Two</h2><p>Text</p>\
        <h3><span id=d>Three</span></h3><h3>Four<a class=headerlink href=#e>¶</a></h3>";
    let document = convert(html, Mode::Full).unwrap();
    let line = |offset: usize| document.content[offset..].lines().next().unwrap();
    let found: Vec<_> = document.anchors.iter().map(|anchor| (&*anchor.id, line(anchor.byte_offset))).collect();
    assert_eq!(found, [("a", "## One"), ("b", "## Two"), ("c", "## Two"), ("d", "### Three"), ("e", "### Four")]);
}
