use webwell_extract::Mode;

use super::{PROSE, convert};

#[test]
fn every_post_is_kept_with_its_author() {
    let engines = [
        "<div class=answer><div class='s-prose js-post-body'><p>TEXT</p></div><div class=user-details><a href=/u>NAME</a></div></div>",
        "<div class=crawler-post><span class=creator><a href=/u><span>NAME</span></a></span><div class=post itemprop=text><p>TEXT</p></div></div>",
        "<div class=post><div class=postbody><p class=author>by <a class=username href=/u>NAME</a></p><div class=content>TEXT</div></div></div>",
        "<article class=message><h4 class=message-name><a href=/u>NAME</a></h4><div><div class=bbWrapper>TEXT</div></div></article>",
    ];
    let posts = [("ada", PROSE), ("bo", "Same here."), ("cy", &PROSE.replace("ferry", "launch")), ("di", "Thanks!")];
    for engine in engines {
        let thread: String =
            posts.iter().map(|(name, text)| engine.replace("NAME", name).replace("TEXT", text)).collect();
        let html = format!("<nav><a href=/>Forum</a></nav><main><h1>Late ferry</h1>{thread}</main>");
        let content = convert(&html, Mode::Readable).unwrap().content;
        for (name, text) in posts {
            assert!(content.contains(&format!("[{name}]")) && content.contains(text), "{engine}\n{content}");
        }
    }
}
