//! The words on the dashboard's pages for the sample books.

use std::fmt::Write;

use regex::Regex;

use super::{assert_snapshot, sample_library, without_clock};
use crate::dashboard::browser::{Browser, links};
use crate::process::{Server, TOKEN, webnoveld};

async fn assert_pages(language: &str) {
    let root = sample_library(language);
    let server = Server::start(&mut webnoveld(root.path()));
    let browser = Browser::signed_in(&server, TOKEN).await;
    let mut paths = links(&browser.page("/books/b").await);
    paths.retain(|path| path.starts_with("/books/b") && path.matches('/').count() <= 3);
    paths.retain(|path| !path.contains('?'));
    paths.push("/books/b/chapters/6".into());
    paths.sort();
    paths.dedup();
    let (tags, mut transcript) = (Regex::new(r"(\s*<[^>]*>)+\s*").unwrap(), String::new());
    for path in paths {
        let page = browser.page(&path).await;
        let main = page.split_once("<main").unwrap().1.split_once('>').unwrap().1;
        writeln!(transcript, "=== {path}{}", tags.replace_all(main, "\n")).unwrap();
    }
    assert_snapshot(&format!("{language}-pages"), &without_clock(&transcript));
}

#[tokio::test]
async fn in_chinese() {
    assert_pages("zh").await;
}

#[tokio::test]
async fn in_english() {
    assert_pages("en").await;
}
