//! A book leaves under the numbers that it came with, and plain reading brings it back.

use serde_json::json;
use webnoveld::manuscript::Format;

use super::{contents, export, import_file, paste};
use crate::fixture::{Fixture, assert_mentions, column};

fn headings(fixture: &Fixture) -> Vec<String> {
    let file = String::from_utf8(export(fixture, "b", Format::Txt)).unwrap();
    file.lines().filter(|line| line.starts_with('第')).map(str::to_owned).collect()
}

#[track_caller]
fn assert_comes_back(fixture: &Fixture, formats: &[Format]) {
    for format in formats {
        let book = format!("back-{format}");
        import_file(fixture, &book, &format!("b.{format}"), export(fixture, "b", *format));
        assert_eq!(contents(fixture, &book), contents(fixture, "b"), "{format}");
    }
}

#[test]
fn a_repeated_and_a_stray_number_export_as_they_were_published() {
    let mut fixture = Fixture::empty();
    let published = ["第301章 渡", "第302章 雨", "第302章 账", "第1章 灯", "第303章 闸"];
    let source = published.map(|heading| format!("{heading}\n这是{heading}。\n")).concat();
    assert_mentions(&paste(&fixture, &source)["notices"], "第302章-2");
    assert_eq!(headings(&fixture), published);
    assert_comes_back(
        &fixture,
        &[Format::Txt, Format::Md, Format::Epub, Format::Docx, Format::Json],
    );
    assert_eq!(paste(&fixture, &source)["unchanged"], 5);

    fixture.ok("commit", json!({ "bookId": "b", "chapter": "第302章-2", "summary": "算账" }));
    fixture.shut_down();
    std::fs::remove_dir_all(fixture.path(".webnovel/cache")).unwrap();
    fixture.restart();
    assert_eq!(column(&contents(&fixture, "b"), 0), json!([301, 302, "第302章-2", "第1章-2", 303]));
}

#[test]
fn a_stray_at_the_start_of_a_batch_moves_no_chapter() {
    let fixture = Fixture::empty();
    paste(&fixture, "第1章 渡\n船开了。\n第302章 雨\n下雨了。");
    paste(&fixture, "第1章 请假\n今天不更。\n第303章 闸\n闸门落下。");
    assert_eq!(column(&contents(&fixture, "b"), 0), json!([1, 302, 303]));
    assert_eq!(fixture.text(1)["text"], "今天不更。");
}

#[test]
fn volumes_that_count_from_one_export_so_and_go_on_so() {
    let fixture = Fixture::empty();
    paste(&fixture, "第一卷\n第一章\n甲。\n第二章\n乙。\n第二卷\n第一章\n丙。\n第二章\n丁。");
    assert_eq!(column(&contents(&fixture, "b"), 0), json!([1, 2, 3, 4]));
    assert_comes_back(&fixture, &[Format::Txt, Format::Md]);
    fixture.ok("commit", json!({ "bookId": "b", "chapter": 5, "text": "戊。" }));
    assert_eq!(headings(&fixture), ["第1卷", "第1章", "第2章", "第2卷", "第1章", "第2章", "第3章"]);
}

#[test]
fn a_number_that_the_author_asked_for_is_the_one_exported() {
    let fixture = Fixture::empty();
    let text = "第一卷\n第一章\n甲。\n第二卷\n第二章\n乙。";
    fixture.ok("transfer", json!({ "action": "import", "bookId": "b", "text": text, "first": 41 }));
    assert_eq!(headings(&fixture), ["第1卷", "第41章", "第2卷", "第42章"]);
}

#[test]
fn prose_that_reads_like_a_heading_comes_back_as_prose() {
    let fixture = Fixture::new();
    let texts = [
        "他数着。\n\n3\n\n2\n\n1\n\n船开了。",
        "书上写着：\n\n第一章 总纲\n\n他翻到最后。\n\n尾声\n\n只有一行字。\n\n第三章 他没有写。",
        "Chapter 9\n\n门开了。\n\n1\n\n2\n\n3\n\n番外 酒\n\n没有人。",
        "纸上是：\n\n第7章 结局\n\n后记\n\n他放下笔。",
    ];
    for (number, text) in (1..).zip(texts) {
        fixture
            .ok("commit", json!({ "chapter": number, "title": "雨", "text": text, "force": true }));
    }
    assert_comes_back(&fixture, &[Format::Txt, Format::Md]);
}
