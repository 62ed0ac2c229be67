//! A page's data, in each place where an empty page can carry it.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &str| {
    let carriers = [
        format!(r#"<script id="__NEXT_DATA__" type="application/json">{data}</script>"#),
        format!(r#"<script type="application/ld+json">{data}</script>"#),
        format!("<script>window.__STATE__ = {data}</script>"),
        format!("<script>self.__next_f.push([1,{data:?}])</script>"),
        format!("<div id=data-preloaded data-preloaded='{data}'></div>"),
    ];
    for carrier in carriers {
        let page = format!("<!doctype html><div id=app></div>{carrier}");
        webwell_fuzz::convert(page.as_bytes(), "text/html; charset=utf-8", webwell_extract::Mode::Full);
    }
});
