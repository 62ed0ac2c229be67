//! robots.txt is obeyed on request, for every hop, through the guard.

use webwell::ErrorCode::{RobotsDisallowed, SsrfBlockedUrl};

use crate::support::{Net, Reply, Site, code};

async fn site_with(robots: Reply) -> (Net, Site) {
    let site = Site::new(move |request| match request.uri().path() {
        "/robots.txt" => robots.clone(),
        "/away" => Reply::redirect("/private"),
        _ => Reply::text("hello"),
    })
    .await;
    (Net::default().host("a.test", &site).clone(), site)
}

#[tokio::test]
async fn it_is_read_once_and_only_if_asked_for() {
    let (net, site) = site_with(Reply::text("User-agent: *\nDisallow: /private")).await;
    assert_eq!(code(&net.client().fetch("http://a.test/private").await), None);
    let webwell = net.builder().respect_robots(true).build().unwrap();
    for (path, expected) in [("open", None), ("private", Some(RobotsDisallowed)), ("away", Some(RobotsDisallowed))] {
        assert_eq!(code(&webwell.fetch(format!("http://a.test/{path}")).await), expected);
    }
    assert_eq!(site.paths(), ["/private", "/robots.txt", "/open", "/away"]);
}

#[tokio::test]
async fn a_missing_file_allows_a_failing_one_forbids_and_its_redirects_are_guarded() {
    for (robots, expected) in [
        (Reply::text("").status(404), None),
        (Reply::redirect("/robots.txt"), None),
        (Reply::text("").status(500), Some(RobotsDisallowed)),
        (Reply::text("").status(429), Some(RobotsDisallowed)),
        (Reply::redirect("http://10.0.0.1/robots.txt"), Some(SsrfBlockedUrl)),
    ] {
        let (net, _) = site_with(robots).await;
        assert_eq!(code(&net.builder().respect_robots(true).build().unwrap().fetch("http://a.test/").await), expected);
        assert!(!net.dials().contains(&"10.0.0.1:80".into()));
    }
}
