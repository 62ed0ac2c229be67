//! Sample pages, written for this example, and a search service that always finds them.

use std::fmt::Write;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde_json::{Value, json};

const TOPICS: [&str; 10] =
    ["Numbers", "Strings", "Lists", "Tuples", "Dictionaries", "Functions", "Classes", "Modules", "Errors", "Files"];

pub(super) fn home(host: &str) -> Response {
    match host {
        "python.org" => Redirect::permanent("http://www.python.org/").into_response(),
        "www.python.org" => page("A sample page about Python", &course()),
        "example.com" => page(
            "A sample page for example.com",
            "<p>This name is set aside for documentation, so anyone may use it in an example without asking first.</p>",
        ),
        _ => (StatusCode::NOT_FOUND, "The sample site has only python.org and example.com.").into_response(),
    }
}

/// In the format of SearXNG.
pub(super) async fn search() -> Json<Value> {
    Json(json!({"results": [
        {"url": "http://www.python.org/", "title": "A sample page about Python", "content": "A course in ten lessons."},
        {"url": "http://example.com/", "title": "A sample page for example.com", "content": "A name for examples."},
    ]}))
}

/// Long enough to pass the first agent's cap of 4,000 characters.
fn course() -> String {
    let mut html = "<p>Python is a programming language that is quick to learn and easy to read.</p>".to_owned();
    for (topic, lesson) in TOPICS.into_iter().zip(1..) {
        let subject = topic.to_lowercase();
        let _ = write!(
            html,
            "<h2>Lesson {lesson}: {topic}</h2><p>This lesson is about {subject}. Start the interpreter, type each \
            example yourself, and guess what it will print before you press Enter. When a guess is wrong, change one \
            thing at a time until you can explain the difference.</p><p>The exercises on {subject} take about half an \
            hour. Each builds on the one before it, so do them in order, and keep your answers: a later lesson \
            will ask you to come back and make them shorter.</p>"
        );
    }
    html
}

fn page(title: &str, article: &str) -> Response {
    let menu = r#"<nav><a href="/">Home</a> <a href="/news">News</a> <a href="/about">About</a></nav>"#;
    Html(format!("<!doctype html><title>{title}</title>{menu}<main><h1>{title}</h1>{article}</main>")).into_response()
}
