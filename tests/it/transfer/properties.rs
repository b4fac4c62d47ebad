//! Every format reads back as it was written, and no input makes a reader panic or lose count.
//!
//! `FUZZ_CASES=20000 cargo test --release properties` tries more.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use strum::VariantArray;
use webnoveld::library::Import;
use webnoveld::manuscript::{
    Account, Edition, EditionChapter, Format, Reading, Source, export, read,
};
use webnoveld::story::{ChapterHead, ChapterName, ChapterRange, Division, Tier};
use webnoveld::text::normalize;

use super::files::{epub_files, word_sample};
use super::{projects, zipped};
use crate::desk::Desk;
use crate::model::seeded;

const LINES: [&str; 40] = [
    "潮水涨上来了。",
    "　　他把灯挂在船头。",
    "The tide came in.",
    "“Go,” she said.",
    "小舟が出た。",
    "",
    "",
    "",
    "第一章 雨",
    "第2章",
    "第三回中说过",
    "第二卷 潮 第一章",
    "第一卷",
    "楔子",
    "番外 酒",
    "Chapter 2",
    "CHAPTER IV. Salt",
    "Part One",
    "Epilogue",
    "1",
    "2.",
    "二",
    "III",
    "# 夜",
    "## 3",
    "---",
    "* * *",
    "===",
    "```",
    "> 信",
    "<b>&amp; \"x\" ]]>",
    "a\\#b \\\\ [c](d)",
    "  two  spaces\tand a tab",
    "*** END OF THE TALE",
    "［＃注］一［＃「一」は中見出し］",
    "底本：无",
    "\u{2060}第1話",
    "目录",
    "【第１章】",
    "𠮷 🌊",
];
const TITLES: [&str; 12] = [
    "雨",
    "雨",
    "——归来",
    "（上）",
    "真的吗？",
    "他来了。",
    "salt",
    "C# <&>",
    "12",
    "第二章",
    "*Dawn*",
    "A: B - C",
];

fn cases(usual: u32) -> ProptestConfig {
    seeded(std::env::var("FUZZ_CASES").map_or(usual, |cases| cases.parse().unwrap()))
}

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&LINES[..]), 0..12).prop_map(|lines| lines.join("\n"))
}

/// Each chapter's step from the number before (0 for an extra), title and text, and whether it opens a volume.
type Plan = Vec<(u32, Option<&'static str>, String, bool)>;

fn edition(plan: &Plan, language: &str, title: &str) -> Edition {
    let (mut number, mut chapters, mut divisions) = (0, Vec::new(), Vec::<Division>::new());
    for (index, (step, title, text, opens)) in plan.iter().enumerate() {
        number += step;
        let name = match (step, index) {
            (0, 0) => ChapterName::Label(if language == "en" { "Prologue" } else { "楔子" }.into()),
            (0, _) => ChapterName::Label(if language == "en" {
                format!("Extra {index}")
            } else {
                format!("番外{index}")
            }),
            _ => ChapterName::Number(number),
        };
        if *opens && *step > 0 {
            let range = Some(ChapterRange { first: number, last: number });
            divisions.push(Division {
                range,
                title: title.filter(|own| *own != "第二章").map(str::to_owned),
                ..Division::blank(Tier::Volume, divisions.len() as u32 + 1)
            });
        }
        divisions
            .last_mut()
            .into_iter()
            .flat_map(|own| &mut own.range)
            .for_each(|range| range.last = number);
        let text = Some(normalize(text))
            .filter(|text| text.contains('。'))
            .unwrap_or(normalize(&format!("{text}\n雾散了。")));
        chapters.push(EditionChapter {
            name,
            head: ChapterHead { title: title.map(str::to_owned), ..ChapterHead::default() },
            text,
            facts: Vec::new(),
        });
    }
    let meta = serde_json::from_value(
        json!({ "title": title, "language": language, "folders": "chinese", "workflow": "light" }),
    )
    .unwrap();
    Edition {
        meta,
        identifier: "b".into(),
        modified: jiff::Timestamp::UNIX_EPOCH,
        divisions,
        chapters,
        ledgers: Default::default(),
    }
}

fn read_file(name: &str, bytes: Vec<u8>) -> Option<webnoveld::manuscript::Manuscript> {
    let book = read(Source::File { name, bytes }, &Reading::default()).ok()?;
    let Account { total, chapters, extras, headings, notes, repeated, markup } = book.account;
    assert_eq!(chapters + extras + headings + notes + repeated + markup, total);
    assert!(book.pieces.iter().filter_map(|piece| piece.name.number()).is_sorted_by(|a, b| a < b));
    assert!(book.pieces.iter().all(|piece| !piece.text.is_empty()));
    Some(book)
}

/// Overwrites, cuts out or repeats bytes.
fn mutated(mut bytes: Vec<u8>, edits: &[(Index, u8, usize)]) -> Vec<u8> {
    for (at, byte, length) in edits {
        let at = at.index(bytes.len().max(1)).min(bytes.len());
        let span = at..(at + length).min(bytes.len());
        let with = match byte % 4 {
            0 => Vec::new(),
            1 => bytes[span.clone()].repeat(2),
            _ => vec![*byte; span.len().min(4)]
                .into_iter()
                .chain(bytes[span.clone()].iter().copied().skip(4))
                .collect(),
        };
        bytes.splice(span, with);
    }
    bytes
}

fn edits() -> impl Strategy<Value = Vec<(Index, u8, usize)>> {
    prop::collection::vec((any::<Index>(), any::<u8>(), 1..30_usize), 1..4)
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn every_format_imports_back_to_the_same_chapters(
        plan in prop::collection::vec((select(&[0, 1, 1, 1, 1, 3][..]), prop::option::of(select(&TITLES[..])), text(), prop::bool::weighted(0.2)), 1..7),
        language in select(&["zh-Hans", "en", "ja"][..]),
        title in select(&["夜航", "Salt", "1984", "第一章"][..]),
    ) {
        for format in Format::VARIANTS {
            let written = edition(&plan, language, title);
            let expected: Vec<_> = written.chapters.iter().map(|own| (own.name.clone(), own.head.title.clone(), own.text.clone())).collect();
            let volumes = written.divisions.clone();
            let book = read_file(&format!("b.{format}"), export(written, *format).unwrap());
            prop_assert!(book.is_some(), "{format}");
            let book = book.unwrap();
            prop_assert_eq!(book.pieces.into_iter().map(|own| (own.name, own.title, own.text)).collect::<Vec<_>>(), expected, "{}", format);
            prop_assert_eq!(book.divisions, volumes, "{}", format);
        }
    }

    #[test]
    fn the_splitter_accounts_for_any_text(parts in prop::collection::vec(prop_oneof![9 => text(), 1 => "\\PC{0,40}"], 0..8), name in select(&["a.txt", "a.md"][..]), edits in edits()) {
        let text = parts.join("\n");
        read_file(name, mutated(text.clone().into(), &edits));
        read_file(name, text.replace("\n\n", "").into());
        read_file("a.zip", zipped(&["1.txt", "第二章.md", "卷三/番外.txt", "x.txt"].into_iter().zip(&parts).collect::<Vec<_>>()));
        read_file(name, text.into());
    }

    #[test]
    fn a_damaged_archive_is_read_or_refused(edits in edits(), part in any::<Index>()) {
        for whole in [word_sample(), zipped(&epub_files())] {
            read_file("a", mutated(whole.clone(), &edits));
            // A checksum stops most of that, so the files inside are damaged too.
            let mut zip = zip::ZipArchive::new(std::io::Cursor::new(whole)).unwrap();
            let (chosen, mut files) = (part.index(zip.len()), Vec::new());
            for index in 0..zip.len() {
                let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
                std::io::copy(&mut file, &mut bytes).unwrap();
                files.push((file.name().unwrap().into_owned(), if index == chosen { mutated(bytes, &edits) } else { bytes }));
            }
            read_file("a", zipped(&files.iter().map(|(name, bytes)| (name.as_str(), bytes)).collect::<Vec<_>>()));
        }
    }

    #[test]
    fn a_project_with_any_values_imports(
        mut files in select(vec![projects::webnovel_mcp(), projects::webnovel_writer(), projects::novelforge()]),
        changes in prop::collection::vec((any::<Index>(), select(vec![json!(null), json!(-1), json!(4_294_967_295_u32), json!("他"), json!("？"), json!([[1], {}]), json!({ "0": true }), json!("x".repeat(300))])), 1..8),
    ) {
        for (at, value) in changes {
            let mut leaves = leaves(&mut files);
            let index = at.index(leaves.len());
            *leaves[index] = value;
        }
        let report = Desk::empty().import("b", Source::File { name: "a.zip", bytes: projects::packed(&files) }, Import { dry_run: true, ..Import::default() });
        prop_assert!(report.get("error").is_none(), "{report}");
    }
}
