//! What EPUB, HTML and DOCX set with formatting, and what an import makes of it.

use serde_json::{Value, json};

use crate::fixture::{Fixture, assert_mentions, column};
use crate::transfer::{contents, import_file, note, zipped};

const ONE: &str = "Mara set the kettle on, and a dog barked in the lane.";
const TWO: &str = "Old Tobin folded the wet net, and the tide turned.";

/// The chapters, all the notes run together, and the report.
fn imported(name: &str, file: impl Into<Vec<u8>>) -> (Value, String, Value) {
    let fixture = Fixture::empty();
    let report = import_file(&fixture, "b", name, file);
    assert!(report.get("error").is_none(), "{report}");
    let names = report["notes"].as_array().unwrap().iter();
    let notes = names.map(|name| note(&fixture, name.as_str().unwrap()).to_string()).collect();
    (contents(&fixture, "b"), notes, report)
}

fn page(body: &str) -> String {
    let style =
        ".c1, .c2 { font-style: italic } /* } */ span.c3{font-weight:700} .big{font-weight:bold}
        p.new { border-top: 1px solid } .stars::before { content: '* * *'; display: block }";
    format!("<html><head><style>{style}</style></head><body>{body}</body></html>")
}

fn epub(guide: &str, pages: &[&str]) -> Vec<u8> {
    let item = |index| {
        format!(r#"<item id="{index}" href="{index}.xhtml" media-type="application/xhtml+xml"/>"#)
    };
    let items: String = (0..pages.len()).map(item).collect();
    let spine: String =
        (0..pages.len()).map(|index| format!(r#"<itemref idref="{index}"/>"#)).collect();
    let mut files = vec![
        ("META-INF/container.xml".to_owned(), r#"<rootfile full-path="O/b.opf"/>"#.to_owned()),
        ("O/b.opf".to_owned(), format!("<package>{items}{spine}<guide>{guide}</guide></package>")),
        ("O/s.css".to_owned(), ".calibre4 { font-style: italic }".to_owned()),
    ];
    for (index, body) in pages.iter().enumerate() {
        let head = r#"<head><link rel="stylesheet" href="s.css"/></head>"#;
        files.push((format!("O/{index}.xhtml"), format!("<html>{head}<body>{body}</body></html>")));
    }
    zipped(&files.iter().map(|(name, text)| (name.as_str(), text)).collect::<Vec<_>>())
}

fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn paragraph(properties: &str, runs: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>")
}

fn plain(text: &str) -> String {
    paragraph("", &run("", text))
}

/// With the names that Word for the web gives its parts.
fn word(body: &[String]) -> Vec<u8> {
    let related =
        |kind, target| format!(r#"<Relationship Type="http://a/{kind}" Target="{target}"/>"#);
    zipped(&[
        ("_rels/.rels", related("officeDocument", "/word/document2.xml")),
        ("word/_rels/document2.xml.rels", related("styles", "looks.xml")),
        ("word/looks.xml", r#"<w:style w:styleId="E"><w:rPr><w:i/></w:rPr></w:style>"#.to_owned()),
        ("word/document2.xml", body.concat()),
    ])
}

#[test]
fn a_rule_in_a_page_is_a_scene_break_however_it_is_drawn() {
    for between in [
        "<hr/><p>",
        "<hr><p>* * *</p><hr><p>",
        r#"<p class="scene-break">&#160;</p><p>"#,
        r#"<div style="border-bottom: 1px solid black"></div><p>"#,
        r#"<p class="new">"#,
        r#"<p class="stars">"#,
        r#"<div><img src="i/ornament.png"/></div><p>"#,
        r#"<p><img src="7.png" alt="* * *"/></p><p>"#,
    ] {
        let body = format!(
            "<h1>Chapter 1</h1><hr/><p>{ONE}</p>{between}{TWO}</p><hr/><h1>Chapter 2</h1><p>{ONE}<hr>"
        );
        let (chapters, _, report) = imported("a.html", page(&body));
        assert_eq!(
            column(&chapters, 2),
            json!([format!("{ONE}\n\n* * *\n\n{TWO}"), ONE]),
            "{between}"
        );
        assert!(!report["notices"].to_string().contains("Pictures"), "{report}");
    }
}

#[test]
fn a_picture_parts_scenes_only_if_it_recurs() {
    let body = format!(
        r#"<h1>Chapter 1</h1><p>{ONE}</p><img src="1.png"/><p>{TWO}</p><img src="2.png"/><p>{ONE}</p><img src="1.png"/><p>{TWO}</p>"#
    );
    let (chapters, _, report) = imported("a.html", page(&body));
    assert_eq!(chapters[0][2], [ONE, "* * *", TWO, ONE, "* * *", TWO].join("\n\n"));
    assert_mentions(&report["notices"], "leaves out 1 picture.");
}

#[test]
fn a_rule_in_word_is_a_scene_break_however_it_is_drawn() {
    let border = |sides: &[&str]| {
        sides.iter().map(|side| format!(r#"<w:{side} w:val="single"/>"#)).collect::<String>()
    };
    let drawn = |inside: &str| plain(ONE) + &paragraph("", &format!("<w:r>{inside}</w:r>"));
    let text_after = |first: String| {
        imported("a.docx", word(&[plain("Chapter 1"), first, plain(TWO)])).0[0][2].take()
    };
    for first in [
        paragraph(&border(&["bottom"]), &run("", ONE)),
        plain(ONE) + &paragraph(&border(&["bottom"]), ""),
        drawn(r#"<w:pict><v:rect o:hr="t"/></w:pict>"#),
        drawn(r#"<w:drawing><a:prstGeom prst="line"/></w:drawing>"#),
        drawn(r#"<w:sym w:font="Wingdings" w:char="F096"/>"#),
    ] {
        assert_eq!(text_after(first), format!("{ONE}\n\n* * *\n\n{TWO}"));
    }
    let framed = paragraph(&border(&["top", "left", "bottom", "right"]), &run("", ONE));
    assert_eq!(text_after(framed), format!("{ONE}\n\n{TWO}"));
}

#[test]
fn a_page_keeps_its_emphasis_ruby_and_first_letters() {
    let body = r#"<p><b>Chapter</b> <b>1</b></p>
        <p><span class="big">T</span>he <i>ferry </i>left, <span class="c2">she <span class="c3">knew</span></span>.</p>
        <div>W</div><p>e had 4 m<sup>2</sup>&#8203;.<span epub:type="pagebreak">17</span></p>
        <p><strong>Chapter 2: Rain</strong></p>
        <p><b style="font-weight:normal">古い大<ruby>霧笛<rp>(</rp><rt>むてき</rt><rp>)</rp></ruby>と<ruby>岸<rt>きし</rt></ruby>。</b></p>"#;
    let first = "The *ferry* left, *she **knew***.\n\nWe had 4 m².";
    let expected = json!([[1, null, first], [2, "Rain", "古い大｜霧笛《むてき》と岸《きし》。"]]);
    assert_eq!(imported("a.html", page(body)).0, expected);
}

#[test]
fn word_keeps_its_emphasis_and_first_letters() {
    let bold = |text| paragraph("", &run("<w:b/>", text));
    let body = [
        bold("Chapter 1"),
        paragraph(r#"<w:framePr w:dropCap="drop"/>"#, &run("<w:b/>", "T")),
        paragraph(
            "<w:rPr><w:b/></w:rPr>",
            &[
                run("", "he ferry "),
                run("<w:i/>", "le"),
                run(r#"<w:rStyle w:val="E"/>"#, "ft "),
                run(r#"<w:b w:val="0"/>"#, "at noon."),
            ]
            .concat(),
        ),
        paragraph("", &(run("<w:b/>", "Chapter 2: ") + &run("<w:b/><w:i/>", "Rain"))),
        bold("It did not stop."),
    ];
    let expected =
        json!([[1, null, "The ferry *left* at noon."], [2, "Rain", "**It did not stop.**"]]);
    assert_eq!(imported("a.docx", word(&body)).0, expected);
    let (one, two) = ([ONE; 60].join(" "), [TWO; 60].join(" "));
    let capitals = [
        "<w:p/><w:p/>".to_owned() + &bold("THE FERRY"),
        plain(&one),
        "<w:p/><w:p/>".to_owned() + &bold("NIGHT RAIN"),
        plain(&two),
        "<w:p/><w:p/>".to_owned() + &bold("OLD DEBTS"),
        plain(&one),
    ];
    assert_eq!(
        column(&imported("a.docx", word(&capitals)).0, 1),
        json!(["THE FERRY", "NIGHT RAIN", "OLD DEBTS"])
    );
}

#[test]
fn notes_leave_the_story_with_their_marks() {
    for (mark, beside, apart) in [
        (
            r##"<a epub:type="noteref" href="#n"><sup>1</sup></a>"##,
            r#"<aside epub:type="footnote" id="n"><p>A day's pay.</p></aside>"#,
            "",
        ),
        (
            r##"<sup><a id="r" href="1.xhtml#n">1</a></sup>"##,
            "",
            r##"<p><a id="n" href="0.xhtml#r">1.</a> A day's pay.</p>"##,
        ),
        (r##"<a href="#n">[1]</a>"##, r#"<p id="n">A day's pay.</p>"#, ""),
        (
            r##"<a href="#fn1" class="footnote-ref">1</a>"##,
            "",
            r#"<section class="footnotes"><hr/><ol><li id="fn1">A day's pay.</li></ol></section>"#,
        ),
        (r#"<span epub:type="footnote">A day's pay.</span>"#, "", ""),
    ] {
        let story = format!(
            r#"<h1>Chapter 1</h1><p><span class="calibre4">It cost</span> 12{mark} marks.</p>{beside}<p>{ONE}</p>"#
        );
        let (chapters, notes, report) = imported("a.epub", epub("", &[&story, apart]));
        assert_eq!(chapters, json!([[1, null, format!("*It cost* 12 marks.\n\n{ONE}")]]), "{mark}");
        assert!(notes.contains("A day's pay."), "{mark}: {notes}");
        assert_mentions(&report["notices"], "footnotes");
    }
}

#[test]
fn marked_front_matter_is_no_chapter() {
    let title = "<h1>Salt Road</h1><p>A. Writer</p>";
    let story = format!("<h1>The Ferry</h1><p>{ONE}</p><h1>Night Rain</h1><p>{TWO}</p>");
    for (name, file) in [
        ("a.epub", epub("", &[&format!(r#"<section epub:type="titlepage">{title}</section>"#), &story])),
        ("a.epub", epub(r#"<reference type="title-page" href="0.xhtml"/>"#, &[title, &story])),
        ("a.html", page(&format!(r#"<header id="title-block-header">{title}</header><nav><p>The Ferry</p></nav>{story}"#)).into()),
    ] {
        let (chapters, notes, _) = imported(name, file);
        assert_eq!(chapters, json!([[1, "The Ferry", ONE], [2, "Night Rain", TWO]]));
        assert!(notes.contains("A. Writer"), "{notes}");
    }
    let pages = [1, 2].map(|number| format!("<h1>Chapter {number}</h1><p>{ONE} {number}.</p>"));
    let mislabelled = epub(r#"<reference type="cover" href="0.xhtml"/>"#, &[&pages[0], &pages[1]]);
    assert_eq!(column(&imported("a.epub", mislabelled).0, 0), json!([1, 2]));
}
