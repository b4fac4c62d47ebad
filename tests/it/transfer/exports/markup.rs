//! A chapter's marks in each format.

use serde_json::json;
use webnoveld::manuscript::Format;

use super::{READING_FORMATS, source_of, text_of};
use crate::fixture::Fixture;
use crate::transfer::{contents, export, import_file};

/// A book that has exactly this title, chapter title and text.
fn book(language: &str, title: &str, text: &str) -> Fixture {
    let fixture = Fixture::empty();
    let file = json!({
        "format": "webnoveld-book", "version": 1, "title": title, "language": language,
        "chapters": [{ "chapter": 1, "title": title, "text": text }],
    });
    import_file(&fixture, "b", "a.json", file.to_string());
    fixture
}

#[track_caller]
fn assert_has(fixture: &Fixture, format: Format, parts: &[&str]) {
    let source = source_of(&export(fixture, "b", format));
    parts.iter().for_each(|part| assert!(source.contains(part), "{part} is not in {source}"));
}

#[test]
fn txt_has_no_marks_and_the_others_have_formatting() {
    let text = "**“一个字”**他说。*走*，她想。<!-- 改 -->\n\n---\n\n![图](a.png)\n\n> [信](http://a.b)上写着\\\"他**的\\\"。\n\n## 尾\n\n<系统提示>灵石*3《诗经》\n\n3\n2\n1";
    let fixture = book("zh-Hans", "*渡口*", text);
    let body = "“一个字”他说。走，她想。\n\n---\n\n信上写着\"他**的\"。\n\n尾\n\n<系统提示>灵石*3《诗经》\n\n3\n2\n1";
    assert_eq!(text_of(&fixture, Format::Txt), format!("渡口\n\n\n第1章 渡口\n\n{body}\n"));
    assert_has(
        &fixture,
        Format::Md,
        &["**“一个字”**他说。*走*，她想。\n\n---\n\n> 信上写着", "\\<系统提示>灵石*3"],
    );
    assert_has(
        &fixture,
        Format::Epub,
        &["<strong>“一个字”</strong>他说。<em>走</em>", "<hr/>", "<blockquote>"],
    );
    assert_has(
        &fixture,
        Format::Docx,
        &[
            r#"<w:b/></w:rPr><w:t xml:space="preserve">“一个字”<"#,
            r#"<w:i/></w:rPr><w:t xml:space="preserve">走<"#,
        ],
    );
}

#[test]
fn ruby_is_notation_in_text_and_real_elsewhere() {
    let text =
        "｜遠い霧笛《むてき》が**鳴り**、渡守《わたしもり》は戻った。\n\n* * *\n\n*雨*はやまない。";
    let fixture = book("ja", "渡し場", text);
    assert_has(&fixture, Format::Txt, &["｜遠い霧笛《むてき》が鳴り、渡守《わたしもり》は"]);
    assert_has(
        &fixture,
        Format::Epub,
        &["<ruby>遠い霧笛<rt>むてき</rt></ruby>が", "、<ruby>渡守<rt>"],
    );
    assert_has(&fixture, Format::Docx, &["むてき</w:t></w:r></w:rt><w:rubyBase>"]);
    for format in [Format::Md, Format::Epub, Format::Docx] {
        import_file(
            &fixture,
            format.as_str(),
            &format!("a.{format}"),
            export(&fixture, "b", format),
        );
        assert_eq!(contents(&fixture, format.as_str())[0][2], text, "{format}");
    }
}

#[test]
fn only_json_keeps_what_is_invisible() {
    let (text, crew) = ("潮\u{200b}来\u{2060}了&#8203;。", "👩\u{200d}🚀");
    let fixture = book("zh-Hans", "渡\u{2063}口", &format!("{text}{crew}"));
    for format in READING_FORMATS {
        assert_has(&fixture, format, &["第1章 渡口", &format!("潮来了。{crew}")]);
        assert!(!source_of(&export(&fixture, "b", format)).contains('\u{2063}'), "{format}");
    }
    assert_has(&fixture, Format::Json, &[text]);
}
