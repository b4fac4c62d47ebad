//! Files as they are really saved, and files that cannot be read.

use std::fs;

use serde_json::json;

use super::{contents, import_file, note, zipped};
use crate::fixture::{Fixture, assert_mentions, column};
use crate::process::ctl;

const CLEAN: &str =
    "第一章 夜航\n\n潮水漲上來的時候，他不在船上。\n\n燈還亮著。\n\n第二章 天明\n\n有人來了。\n";

fn word(body: &str) -> Vec<u8> {
    let styles = r#"<w:styles><w:style w:styleId="1"><w:name w:val="heading 1"/><w:pPr><w:numPr><w:numId w:val="7"/></w:numPr></w:pPr></w:style></w:styles>"#;
    let numbering = r#"<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:lvlText w:val="第%1章"/></w:lvl></w:abstractNum><w:num w:numId="7"><w:abstractNumId w:val="0"/></w:num></w:numbering>"#;
    zipped(&[
        ("word/document.xml", format!("<w:document><w:body>{body}</w:body></w:document>").as_str()),
        ("word/styles.xml", styles),
        ("word/numbering.xml", numbering),
    ])
}

pub fn word_sample() -> Vec<u8> {
    let heading = |title| {
        format!(r#"<w:p><w:pPr><w:pStyle w:val="1"/></w:pPr><w:r><w:t>{title}</w:t></w:r></w:p>"#)
    };
    let edited = "<w:p><w:r><w:t>潮水漲上來的</w:t></w:r><w:del><w:r><w:delText>那個</w:delText></w:r></w:del><w:ins><w:r><w:t>時候，</w:t></w:r></w:ins><w:r><w:t>他不在船上。</w:t></w:r></w:p><w:p/>";
    let plain = |text| format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>");
    word(
        &[
            heading("夜航"),
            edited.to_owned(),
            plain("燈還亮著。"),
            heading("天明"),
            plain("有人來了。"),
        ]
        .concat(),
    )
}

pub fn epub_files() -> Vec<(&'static str, &'static str)> {
    vec![
        ("META-INF/container.xml", r#"<container><rootfile full-path="O/b.opf"/></container>"#),
        (
            "O/b.opf",
            r#"<package><manifest><item id="b" href="t/a%20b.html" media-type="application/xhtml+xml"/><item id="a" href="z.html" media-type="application/xhtml+xml"/><item id="n" href="t.ncx" media-type="application/x-dtbncx+xml"/></manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>"#,
        ),
        (
            "O/t.ncx",
            r#"<ncx><navMap><navPoint><navLabel><text>第二章 天明</text></navLabel><content src="t/a%20b.html#x"/></navPoint></navMap></ncx>"#,
        ),
        (
            "O/z.html",
            "<html><head><title>x</title></head><body><h2>第一章<br/>夜航</h2>\n<p>潮水漲上來的\n  <span>時候</span>，他不在船上。</p><div>燈還亮&#x8457;。&nbsp;</div></body></html>",
        ),
        ("O/t/a b.html", "<html><body><p>有人來了。</body></html>"),
    ]
}

#[test]
fn every_way_of_saving_gives_the_same_book() {
    let fixture = Fixture::empty();
    import_file(&fixture, "clean", "a.txt", CLEAN);
    let windows = CLEAN.replace('\n', " \r\n");
    let utf16: Vec<u8> =
        format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (first, second) = ("潮水漲上來的時候，他不在船上。\n\n燈還亮著。", "有人來了。");
    let mislabelled = epub_files()
        .into_iter()
        .map(|(name, page)| (name, format!(r#"<?xml version="1.0" encoding="gb2312"?>{page}"#)));
    let mislabelled: Vec<_> = mislabelled.collect();
    let saved: Vec<(&str, Vec<u8>)> = vec![
        ("a.epub", zipped(&mislabelled)),
        ("a.TXT", format!("\u{feff}{windows}\x1a").into()),
        ("a.txt", utf16),
        ("a.txt", encoding_rs::BIG5.encode(&windows).0.into()),
        ("a.txt", encoding_rs::GB18030.encode(CLEAN).0.into()),
        ("a.txt", CLEAN.replace('\n', "\r").into()),
        ("a.txt", CLEAN.replace('\n', "\u{2028}").replace(' ', "\u{a0}").into()),
        ("a.txt", CLEAN.replace("\n\n", "\n\n    ").into()),
        ("a.md", CLEAN.replace('第', "## 第").into()),
        ("a.docx", word_sample()),
        ("a", zipped(&epub_files())),
        ("a.zip", zipped(&[("书/全.txt", CLEAN), ("__MACOSX/书/._全.txt", "\0\0")])),
        ("a.zip", zipped(&[("书\\第二章 天明.txt", second), ("书\\第一章 夜航.txt", first)])),
        (
            "a.zip",
            zipped(&[("1.md", format!("# 夜航\n{first}")), ("02-天明.md", second.to_owned())]),
        ),
    ];
    for (index, (name, bytes)) in saved.into_iter().enumerate() {
        let book = format!("saved-{index}");
        let report = import_file(&fixture, &book, name, bytes);
        assert_eq!(report["language"], "zh-Hant", "{index}: {report}");
        assert_eq!(contents(&fixture, &book), contents(&fixture, "clean"), "{index}");
    }
}

#[test]
fn a_folder_is_read_in_the_order_of_its_numbers() {
    let (fixture, folder) = (Fixture::empty(), tempfile::tempdir().unwrap());
    let files = [
        ("第二卷/第1章.txt", "丙。"),
        ("第一卷/第10章.txt", "乙。"),
        ("第一卷/第9章.txt", "甲。\n第3章 回忆"),
        ("楔子.txt", "雾。"),
        ("灵感.txt", "一条船。"),
        ("封面.png", ""),
    ];
    for (name, text) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    let (report, status) =
        ctl(fixture.root.path(), &["import", folder.path().to_str().unwrap(), "--book", "b"]);
    assert_eq!((status, &report["chapters"]), (0, &json!(3)), "{report}");
    assert_mentions(&report["notices"], "封面.png");
    assert_eq!(
        contents(&fixture, "b"),
        json!([
            ["楔子", null, "雾。"],
            [9, null, "甲。\n第3章 回忆"],
            [10, null, "乙。"],
            [11, null, "丙。"]
        ])
    );
    assert_eq!(
        column(&report["divisions"], "range"),
        json!([{ "first": 9, "last": 10 }, { "first": 11, "last": 11 }])
    );
    assert_mentions(&note(&fixture, "导入-章外文字"), "一条船");
}

#[test]
fn a_folder_gives_its_chapters_and_nothing_else() {
    let fixture = Fixture::empty();
    let cases: [(&[(&str, &str)], &str); 11] = [
        (
            &[("下卷/1.txt", "丙。"), ("中卷/1.txt", "乙。"), ("上卷/1.txt", "甲。")],
            "1甲。2乙。3丙。",
        ),
        (
            &[("1.txt", "甲。"), ("后记.txt", "丙。"), ("大结局.txt", "乙。")],
            "1甲。大结局乙。后记丙。",
        ),
        (
            &[("1.txt", "第一章\n甲。\n第二章\n乙。"), ("2.txt", "续。\n第三章\n丙。")],
            "1甲。2乙。续。3丙。",
        ),
        (&[("1.txt", "第一卷 风\n第一章\n甲。"), ("2.txt", "乙。")], "1甲。2乙。"),
        (&[("1.txt", "甲。"), ("设定/人物1.txt", "人。"), ("大纲1.txt", "纲。")], "1甲。"),
        (&[("书.txt", "1\n甲。\n2\n乙。\n3\n丙。"), ("README.txt", "读。")], "1甲。2乙。3丙。"),
        (&[("2024-01-05 渡.txt", "甲。"), ("2024-01-06 分.txt", "乙。")], "1甲。2乙。"),
        (&[("1.txt", "甲。"), ("1 - 副本.txt", "甲。"), ("2.txt", "乙。")], "1甲。2乙。"),
        (&[("2.txt", "甲。"), ("3.txt", "第三节 课下了\n乙。")], "2甲。3第三节 课下了乙。"),
        (&[("第1章.txt", "第三节 课下了\n甲。"), ("第2章.txt", "乙。")], "1第三节 课下了甲。2乙。"),
        (&[("1.txt", "第一节 雨\n甲。"), ("2.txt", "第二节 雪\n乙。")], "1甲。2乙。"),
    ];
    for (index, (files, expected)) in cases.into_iter().enumerate() {
        let book = format!("folder-{index}");
        import_file(&fixture, &book, "a.zip", zipped(files));
        let chapters = contents(&fixture, &book);
        let found: String = chapters
            .as_array()
            .unwrap()
            .iter()
            .map(|row| format!("{}{}", row[0], row[2]))
            .collect();
        assert_eq!(found.replace('"', "").replace("\\n", ""), expected);
    }
}

#[test]
fn what_word_leaves_in_a_document_moves_no_prose() {
    let body = [
        r#"<w:p><w:pPr><w:pStyle w:val="1"/></w:pPr><w:r><w:t>甲</w:t><w:br/><w:t>起风了。</w:t></w:r></w:p>"#,
        r#"<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:r><w:t>下雨了。</w:t></w:r></w:p>"#,
        "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:r><w:t>他来</w:t></w:r></w:p>",
        "<w:p><w:r><w:t>了。</w:t></w:r></w:p>",
    ];
    let fixture = Fixture::empty();
    import_file(&fixture, "b", "a.docx", word(&body.concat()));
    assert_eq!(contents(&fixture, "b"), json!([[1, "甲", "起风了。\n\n下雨了。\n\n他来了。"]]));
}

#[test]
fn what_a_word_document_has_besides_its_text_is_noted_or_counted() {
    let body = [
        "<w:p><w:r><w:t>Chapter 1</w:t></w:r></w:p>",
        "<w:p><w:r><w:t>Rain </w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>unseen</w:t></w:r>",
        r#"<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>fell.</w:t></w:r></w:p>"#,
        r#"<w:p><w:pPr><w:numPr><w:numId w:val="2"/></w:numPr></w:pPr><w:r><w:t>Rope.</w:t></w:r>"#,
        "<w:del><w:r><w:delText>Oars.</w:delText></w:r></w:del><w:r><w:drawing/></w:r></w:p>",
        "<w:altChunk/>",
    ];
    let file = zipped(&[
        ("word/document.xml", body.concat().as_str()),
        ("word/header1.xml", "<w:p><w:r><w:t>Second draft</w:t></w:r></w:p>"),
        ("word/footer1.xml", "<w:p><w:r><w:t>17</w:t></w:r></w:p>"),
    ]);
    let fixture = Fixture::empty();
    let report = import_file(&fixture, "b", "a.docx", file);
    assert_eq!(contents(&fixture, "b"), json!([[1, null, "Rain fell.\n\nRope."]]));
    assert_eq!(note(&fixture, report["notes"][0].as_str().unwrap()), "Second draft\n\nunseen");
    for notice in [
        "leaves out 1 picture.",
        "bullet of 1 list item.",
        "6 characters of hidden text",
        "5 characters that tracked changes mark as deleted",
        "leaves out 1 inserted document.",
    ] {
        assert_mentions(&report["notices"], notice);
    }
}

#[test]
fn files_beside_the_book_are_named() {
    let (fixture, mut epub) = (Fixture::empty(), epub_files());
    let package = epub[1].1.replace(r#"<itemref idref="b"/>"#, "");
    epub[1].1 = &package;
    assert_mentions(
        &import_file(&fixture, "a", "a.epub", zipped(&epub))["notices"],
        "O/t/a b.html",
    );
    let folder = zipped(&[("全.txt", CLEAN), ("续.doc", "")]);
    assert_mentions(&import_file(&fixture, "b", "a.zip", folder)["notices"], "续.doc");
}

/// With every size that it states, in both of its places, set to `size`.
fn claiming(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    for (signature, offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
        let at = zip.windows(4).position(|bytes| bytes == signature).unwrap() + offset;
        zip[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
    zip
}

#[test]
fn bad_input_names_its_cause_and_leaves_no_book() {
    let (fixture, whole) = (Fixture::empty(), zipped(&[("a.txt", CLEAN)]));
    let mut locked = epub_files();
    locked.push(("META-INF/encryption.xml", r#"<e><CipherReference URI="O/z.html"/></e>"#));
    let bad: Vec<(&str, Vec<u8>, &str)> = vec![
        ("a.txt", (0..=255).cycle().take(5000).collect(), "binary"),
        ("a.txt", b"%PDF-1.7".into(), "PDF"),
        ("a.txt", [b"\xff", CLEAN.as_bytes()].concat(), "is garbled"),
        ("a.txt", "It rained.\nIt stopped.".into(), "no chapter headings"),
        ("a.txt", " \n".into(), "no text"),
        ("a.txt", format!("Chapter 1\n{}", "a ".repeat(100_001)).into(), "longer than"),
        ("a.json", "{\"chapters\": 3}".into(), "not a webnoveld export"),
        ("a.zip", whole[..whole.len() / 2].into(), "broken"),
        ("a.docx", word("<w:p><w:t attribute=\"").clone(), "broken"),
        ("a.epub", zipped(&epub_files()[..3]), "lacks"),
        ("a.epub", zipped(&locked), "DRM"),
        ("a.zip", claiming(whole.clone(), 1 << 30), "unpacks to more"),
        ("a.zip", claiming(whole, 10), "archive"),
        ("a.zip", zipped(&[("a/../../1.txt", CLEAN)]), "leads outside it"),
        ("a.zip", zipped(&[("C:\\1.txt", CLEAN)]), "leads outside it"),
        ("a.zip", zipped(&[("a.png", "")]), "no chapter files"),
    ];
    for (name, bytes, cause) in bad {
        let error = &import_file(&fixture, "b", name, bytes)["error"];
        assert_mentions(&error["message"], cause);
        assert_ne!(error["hint"], "", "{cause}");
        assert!(!fixture.path("").exists(), "{cause}");
    }
}
