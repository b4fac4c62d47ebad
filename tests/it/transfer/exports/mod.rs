//! What an export has, and what comes back from it.

mod formatted;
mod markup;
mod spoilers;

use std::collections::BTreeSet;
use std::fs;
use std::io::{Cursor, read_to_string};

use serde_json::{Value, json};
use strum::VariantArray;
use webnoveld::manuscript::Format;

use super::{contents, export, exported, import_file, paste};
use crate::fixture::{Fixture, column};
use crate::process::ctl;

#[test]
fn an_export_has_the_range_under_headings_that_readers_know() {
    let fixture = Fixture::empty();
    paste(
        &fixture,
        "夜航\n楔子\n雾。\n第一卷 潮\n第一回 雨\n甲。\n第二回\n乙。\n番外\n醉。\n第三回\n丙。",
    );
    fixture.ok("outline", json!({ "action": "write_text", "chapter": 2, "text": "草稿。" }));
    fs::write(fixture.path("正文/第0002章.md"), "乙，改过了。").unwrap();
    let out = fixture.root.path().join("out.txt");
    let (report, status) = ctl(
        fixture.root.path(),
        &["export", "b", "--out", out.to_str().unwrap(), "--range", "1-2"],
    );
    assert_eq!((status, &report["chapters"]), (0, &json!(2)));
    let expected = "夜航\n\n\n楔子\n\n雾。\n\n\n第1卷 潮\n\n\n第1章 雨\n\n甲。\n\n\n第2章\n\n乙，改过了。\n\n\n番外\n\n醉。\n";
    assert_eq!(fs::read_to_string(&out).unwrap(), expected);
    assert_eq!(
        ctl(
            fixture.root.path(),
            &["export", "b", "--out", out.to_str().unwrap(), "--range", "7-9"]
        )
        .1,
        1
    );
    assert_eq!(fs::read_to_string(out).unwrap(), expected);
}

#[test]
fn json_brings_the_ledgers_back() {
    let fixture = Fixture::new();
    let deltas = json!({
        "characters": [{ "name": "赵烈", "evidence": "赵烈倒下", "patch": { "status": "dead" } }],
        "foreshadowing": { "planted": [{ "name": "铜铃", "plannedPayoff": 9 }] },
        "secrets": [{ "fact": "城主是内奸", "knownBy": ["沈砚"] }],
    });
    fixture.write(
        1,
        "雨停了。赵烈倒下。",
        json!({ "deltas": deltas, "pov": "沈砚", "summary": "师父死了。" }),
    );
    let file = export(&fixture, "b", Format::Json);
    fixture.ok("init", json!({ "bookId": "copy", "title": "副本" }));
    fixture
        .ok("commit", json!({ "bookId": "copy", "chapter": 0, "deltas": { "terms": ["寒江"] } }));
    assert_eq!(import_file(&fixture, "copy", "b.json", file.clone())["pending"], 0);
    let ledgers = |file: &[u8]| serde_json::from_slice::<Value>(file).unwrap()["ledgers"].take();
    let (original, copy) = (ledgers(&file), ledgers(&export(&fixture, "copy", Format::Json)));
    assert_eq!(column(&original["characters"], "status").to_string().matches("dead").count(), 1);
    for ledger in ["characters", "foreshadowing", "knowledge"] {
        let rows = |book: &Value| {
            BTreeSet::from_iter(book[ledger].as_array().unwrap().iter().map(Value::to_string))
        };
        assert_eq!(rows(&copy), rows(&original));
    }
    fixture.refused(
        "gate",
        "commit",
        json!({ "bookId": "copy", "chapter": 2, "text": "赵烈说：“走。”" }),
    );
}

fn text_of(fixture: &Fixture, format: Format) -> String {
    String::from_utf8(export(fixture, "b", format)).unwrap()
}

pub const READING_FORMATS: [Format; 4] = [Format::Txt, Format::Md, Format::Epub, Format::Docx];

/// A text file, or all the files of a zip run together.
pub fn source_of(file: &[u8]) -> String {
    let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(file)) else {
        return String::from_utf8(file.to_vec()).unwrap();
    };
    (0..zip.len()).map(|index| read_to_string(zip.by_index(index).unwrap()).unwrap()).collect()
}

#[test]
fn an_ordinary_book_comes_back_from_every_format() {
    let fixture = Fixture::empty();
    paste(
        &fixture,
        "楔子\n雾。\n第一卷 潮\n第一章 雨\n甲。\n3\n2\n1\n\n乙。\n番外 酒\n醉。\n第二章\n丙。",
    );
    for format in Format::VARIANTS {
        let book = format!("from-{format}");
        import_file(&fixture, &book, &format!("a.{format}"), export(&fixture, "b", *format));
        assert_eq!(contents(&fixture, &book), contents(&fixture, "b"), "{format}");
        assert_eq!(column(&exported(&fixture, &book)["divisions"], "title"), json!(["潮"]));
    }
}

#[test]
fn a_books_title_in_markdown_has_nothing_invisible() {
    for title in ["夜航", "1984", "第七夜"] {
        let fixture = Fixture::empty();
        fixture.ok("init", json!({ "bookId": "b", "title": title, "language": "zh-Hans" }));
        paste(&fixture, "第一章\n甲。\n第二章\n乙。");
        let expected = format!("# {title}\n\n## 第1章\n\n甲。\n\n## 第2章\n\n乙。\n");
        assert_eq!(text_of(&fixture, Format::Md), expected);
    }
}
