//! Manuscripts as sites, editors and scripts leave them.

use webnoveld::manuscript::{Account, ImportOptions, Manuscript, Source, read};

use super::zipped;

#[track_caller]
fn read_as(name: &str, bytes: Vec<u8>, reading: &ImportOptions) -> Manuscript {
    let book = read(Source::File { name, bytes }, reading).unwrap();
    let Account { total, chapters, extras, headings, notes, repeated, markup } = book.account;
    assert_eq!(chapters + extras + headings + notes + repeated + markup, total);
    book
}

fn outline(book: &Manuscript) -> String {
    let pieces = book.pieces.iter().map(|piece| {
        let title = piece.title.as_ref().map(|title| format!(" {title}")).unwrap_or_default();
        format!("{}{title}={}", piece.name, piece.text.replace('\n', "/"))
    });
    pieces.collect::<Vec<_>>().join(" | ")
}

/// `/` ends a line.
#[track_caller]
fn check_file(name: &str, text: &str, expected: &str) -> Manuscript {
    let book = read_as(name, text.replace('/', "\n").into(), &ImportOptions::default());
    assert_eq!(outline(&book), expected, "{text}");
    book
}

#[track_caller]
fn check(text: &str, expected: &str) -> Manuscript {
    check_file("book.txt", text, expected)
}

#[track_caller]
fn check_folder(files: &[(&str, &str)], expected: &str) -> Manuscript {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.replace('/', "\n"))).collect();
    let book = read_as("a.zip", zipped(&files), &ImportOptions::default());
    assert_eq!(outline(&book), expected, "{files:?}");
    book
}

fn divisions(book: &Manuscript) -> String {
    let lines = book.divisions.iter().map(|division| {
        let title = division.title.as_deref().unwrap_or("-");
        format!("{} {} {title} {}", division.tier, division.number, division.range.unwrap())
    });
    lines.collect::<Vec<_>>().join(" | ")
}

fn notes(book: &Manuscript) -> String {
    book.notes.iter().map(|(_, text)| text.replace('\n', "/")).collect()
}

#[test]
fn a_repeated_or_stray_number_keeps_its_text_and_moves_no_chapter() {
    check(
        "第301章 渡/甲。/第302章 雨/乙。/第302章 账/丙。/第1章 番外·灯/丁。/第303章 闸/戊。",
        "301 渡=甲。 | 302 雨=乙。 | 第302章-2 账=丙。 | 第1章-2 番外·灯=丁。 | 303 闸=戊。",
    );
    check(
        "Chapter 7/One night./Chapter 7/Two nights./Chapter 7/Three nights./Chapter 8/Dawn.",
        "7=One night. | Chapter 7-2=Two nights. | Chapter 7-3=Three nights. | 8=Dawn.",
    );
    check_folder(
        &[("第1章 渡.txt", "甲。"), ("第1章 雨.txt", "乙。"), ("第2章.txt", "丙。")],
        "1 渡=甲。 | 第1章-2 雨=乙。 | 2=丙。",
    );
    let long = ["甲", "乙", "丙", "丁"].map(|word| word.repeat(120) + "。");
    let [a, b, c, d] = &long;
    check(
        &format!("1. 渡/{a}/2. 雨/{b}/2. 账/{c}/3. 闸/{d}"),
        &format!("1 渡={a} | 2 雨={b} | 第2章-2 账={c} | 3 闸={d}"),
    );
    check(
        &format!("7. 渡/{a}/8. 雨/{b}/1. 账/{c}/9. 闸/{d}"),
        &format!("7 渡={a} | 8 雨={b} | 第1章-2 账={c} | 9 闸={d}"),
    );
    check(
        &format!("第1章 渡/{a}/第3章 雨/{b}/第2章 账/{c}/第3章 闸/{d}"),
        &format!("1 渡={a} | 第3章-2 雨={b} | 2 账={c} | 3 闸={d}"),
    );
}

#[test]
fn chapters_in_the_wrong_order_or_pasted_again_are_put_right() {
    check("第1章/甲。/第3章/丙。/第2章/乙。/第4章/丁。", "1=甲。 | 2=乙。 | 3=丙。 | 4=丁。");
    check("第1章 渡/甲。/第2章/乙。/第1章 渡/甲。/第3章/丙。", "1 渡=甲。 | 2=乙。 | 3=丙。");
    check("第1章 渡/甲。/第1章 雨/乙。/第1章 账/丙。", "1 渡=甲。 | 2 雨=乙。 | 3 账=丙。");
}

#[test]
fn a_title_may_follow_its_number_with_no_space() {
    let expected = "1 渡口=甲。 | 2 天下=乙。/3天后，船到了。 | 3 旧账=丙。";
    check("1渡口/甲。/2天下/乙。/3天后，船到了。/3旧账/丙。", expected);
    check("１渡口/甲。/２天下/乙。/3天后，船到了。/３旧账/丙。", expected);
    check(
        "098渡口/甲。/099夜雨/乙。/100旧账/丙。/101过滩/丁。",
        "98 渡口=甲。 | 99 夜雨=乙。 | 100 旧账=丙。 | 101 过滩=丁。",
    );
    let [a, b, c, d] = ["甲", "乙", "丙", "丁"].map(|word| word.repeat(1500) + "。");
    let book = check(
        &format!("楔子/{a}/第一卷 潮生/1渡口/{b}/2夜雨/{c}/第二卷 潮落/3旧账/{d}"),
        &format!("楔子={a} | 1 渡口={b} | 2 夜雨={c} | 3 旧账={d}"),
    );
    assert_eq!(book.divisions.len(), 2);
    check(
        "1《渡口》/甲。/2B级船票/乙。/3“上船”/丙。/4再等等……/丁。",
        "1 《渡口》=甲。 | 2 B级船票=乙。 | 3 “上船”=丙。 | 4 再等等……=丁。",
    );
    let list = "1. 米/2. 盐/3. 油";
    check(
        &format!("1渡口/{a}/2夜雨/{b}/{list}/{c}/3旧账/{d}"),
        &format!("1 渡口={a} | 2 夜雨={b}/{list}/{c} | 3 旧账={d}"),
    );
    let sections = format!("1清晨/{a}/2正午/{b}/3黄昏/{c}");
    check(
        &format!("第1章 渡/{sections}/第2章 雨/{sections}"),
        &format!("1 渡={sections} | 2 雨={sections}"),
    );
}

#[test]
fn a_list_or_a_sentence_about_a_chapter_does_not_cut_a_book_of_bare_numbers() {
    let list = "1. 米/2. 盐/3. 油";
    check(
        &format!("1. 渡/甲。/2. 雨/乙。/{list}/丙。/3. 账/丁。"),
        &format!("1 渡=甲。 | 2 雨=乙。/{list}/丙。 | 3 账=丁。"),
    );
    let body = |number: usize| match number {
        5..=7 => format!("第{}章之后，船夫再没有开过口。", number - 1),
        _ => "河水涨了一夜，到天亮才慢慢退下去。".to_owned(),
    };
    let written: Vec<_> = (1..=30).map(|n| format!("{n}. 渡{n}/{}", body(n))).collect();
    let expected: Vec<_> = (1..=30).map(|n| format!("{n} 渡{n}={}", body(n))).collect();
    check(&written.join("/"), &expected.join(" | "));
}

#[test]
fn a_number_that_opens_a_line_of_prose_heads_nothing() {
    let steps = "1备料/先劈柴。/2生火/再点着。/3下锅/水开了。";
    check(&format!("第1章 渡/{steps}"), &format!("1 渡={steps}"));
    check(
        "1. 渡/甲。/2. 雨/乙。/3天后/丙。/3. 账/丁。",
        "1 渡=甲。 | 2 雨=乙。/3天后/丙。 | 3 账=丁。",
    );
    let opening = "甲".repeat(300);
    for text in [
        "2001年春/甲。/2002年夏/乙。/2003年秋/丙。".to_owned(),
        "1号床/甲。/2号床/乙。/3号床/丙。".to_owned(),
        format!("{opening}。/{steps}"),
    ] {
        let source = Source::File { name: "book.txt", bytes: text.replace('/', "\n").into() };
        assert!(read(source, &ImportOptions::default()).is_err(), "{text}");
    }
}

#[test]
fn a_novel_whose_headings_are_unknown_does_not_become_its_prologue() {
    let chapters = format!("渡口/{}。/", "甲".repeat(3000)).repeat(12);
    let bytes = format!("楔子/乙。/{chapters}").replace('/', "\n").into();
    assert!(read(Source::File { name: "book.txt", bytes }, &ImportOptions::default()).is_err());
    check("楔子/乙。", "楔子=乙。");
}

#[test]
fn a_contents_list_in_columns_makes_no_chapters() {
    let body = "这是河上人家的故事。/第一回 渡/甲。/第二回 雨/乙。/第三回 账/丙。/第四回 灯/丁。/第五回 闸/戊。";
    for list in [
        "第一回 渡\t第四回 灯/第二回 雨\t第五回 闸/第三回 账",
        "第一回 渡　　第二回 雨/第三回 账　　第四回 灯/第五回 闸",
        "第一回 渡……1 第二回 雨……9 第三回 账……15/第四回 灯……20 第五回 闸……31",
        "第一回 渡 第二回 雨 第三回 账 第四回 灯 第五回 闸",
        "第一回 上船 | 第三回 算账/第二回 下船 | 第四回 点灯",
    ] {
        let expected = "1 渡=甲。 | 2 雨=乙。 | 3 账=丙。 | 4 灯=丁。 | 5 闸=戊。";
        let book = check(&format!("目录/{list}/{body}"), expected);
        assert!(notes(&book).contains(&format!("{list}/这是")), "{list}");
    }
    check(
        "Contents/Chapter 1: Rain    Chapter 3: Sun/Chapter 2: Snow    Chapter 4: Fog/For Mara./\
         Chapter 1: Rain/A./Chapter 2: Snow/B./Chapter 3: Sun/C./Chapter 4: Fog/D.",
        "1 Rain=A. | 2 Snow=B. | 3 Sun=C. | 4 Fog=D.",
    );
    check("第1章 重读 第2章 以后/甲。/第2章 雨/乙。", "1 重读 第2章 以后=甲。 | 2 雨=乙。");
}

#[test]
fn a_line_inside_a_wrapped_paragraph_is_no_heading() {
    let full = "潮水涨上来的时候渡口只剩下一条船他把灯挂在船头";
    let wrapped = format!("　　{full}/{full}/{full}/等。");
    for start in ["闲话，", "番外", "尾声 ", "第二章 ", "第二卷 ", "后记：", "三回 "]
    {
        let line: String = format!("{start}说了半夜，{full}").chars().take(23).collect();
        for paragraph in
            [format!("　　{full}/{line}/了。"), format!("　　{full}/{start}也说完了。")]
        {
            let text = format!("第一章/{wrapped}/{paragraph}/{wrapped}/第二章/{wrapped}");
            let joined = |lines: &str| lines.replace('/', "");
            let (whole, middle) = (joined(&wrapped), joined(&paragraph));
            check(&text, &format!("1={whole}/{middle}/{whole} | 2={whole}"));
            let verbatim = ImportOptions { verbatim: true, ..ImportOptions::default() };
            let book = read_as("a.txt", text.replace('/', "\n").into(), &verbatim);
            assert_eq!(outline(&book), format!("1={wrapped}/{paragraph}/{wrapped} | 2={wrapped}"));
        }
    }
    let line = "The tide came in over the flats and took the last of the";
    let stopped = "The tide came in over the flats and took all that it could.";
    let next = "Epilogue. That was what she called it, when she spoke of";
    check(
        &format!("Chapter 1//{line}/{line}/{stopped}/{next}/it, to us.//Then rain."),
        &format!("1={line} {line} {stopped} {next} it, to us.//Then rain."),
    );
}

#[test]
fn the_usual_ways_to_number_a_chapter_are_read() {
    for [first, second, third] in [
        ["一章 ", "二章 ", "三章 "],
        ["一章", "二章", "三章"],
        ["一回 ", "二回 ", "三回 "],
        ["一話　", "二話　", "三話　"],
        ["第一章 ", "二章 ", "第三章 "],
        ["（一）", "（二）", "（三）"],
        ["(1) ", "(2) ", "(3) "],
        ["〔一〕", "〔二〕", "〔三〕"],
        ["1）", "2）", "3）"],
        ["①", "②", "③"],
        ["其一 ", "其二 ", "其三 "],
        ["其の一　", "其の二　", "其の三　"],
        ["その1 ", "その2 ", "その3 "],
        ["No.1 ", "No.2 ", "No.3 "],
        ["第一 ", "第二 ", "第三 "],
        ["卷一 一章 ", "卷一 二章 ", "卷二 一章 "],
        ["第1-1章 ", "第1-2章 ", "第2-1章 "],
        ["Chapter 1.1: ", "Chapter 1.2: ", "Chapter 2.1: "],
        ["1-1 ", "1-2 ", "1-3 "],
        ["1.1 ", "1.2 ", "2.1 "],
    ] {
        check(
            &format!("{first}渡口/甲。/{second}夜雨/乙。/{third}旧账/丙。"),
            "1 渡口=甲。 | 2 夜雨=乙。 | 3 旧账=丙。",
        );
    }
    check("（一）渡/甲。/（二）/乙。/（三）账/丙。", "1 渡=甲。 | 2=乙。 | 3 账=丙。");
    check("二十九章 渡/甲。/三十章 雨/乙。", "29 渡=甲。 | 30 雨=乙。");
    let expected = "1 渡=甲。 | 2 雨=乙。 | 3 账=丙。";
    for book in [
        check("1-1 渡/甲。/1-2 雨/乙。/2-1 账/丙。", expected),
        check_folder(
            &[("1-1 渡.txt", "甲。"), ("1-2 雨.txt", "乙。"), ("2-1 账.txt", "丙。")],
            expected,
        ),
    ] {
        assert_eq!(divisions(&book), "volume 1 - 1-2 | volume 2 - 3-3");
    }
    check("第1章/（一）来/甲。/（二）去/乙。/第2章/丙。", "1=（一）来/甲。/（二）去/乙。 | 2=丙。");
}

#[test]
fn a_heading_that_is_repeated_below_itself_is_taken_once() {
    let expected = "1 渡口=甲。 | 2 夜雨=乙。 | 3 旧账=丙。";
    let titles = [(1, "一", "渡口", "甲。"), (2, "二", "夜雨", "乙。"), (3, "三", "旧账", "丙。")];
    for shape in [
        "第N章 T/　　第N章 T//",
        "第N章 T//    第H章：T//",
        "# 第N章 T//第N章 T//",
        "第N章 T/正文 第N章T/第N章 T/",
        "第N章/　　第N章 T/",
        "第N章 T/　　T/",
        "第N章 第H章 T/　　第H章 T/",
        "第N章 N T/",
        "第N章 第N話 T/",
    ] {
        let chapters = titles.map(|(number, han, title, text)| {
            shape.replace('N', &number.to_string()).replace('H', han).replace('T', title)
                + text
                + "//"
        });
        assert_eq!(divisions(&check(&chapters.concat(), expected)), "");
        let names = ["1.txt", "2.txt", "3.txt"];
        check_folder(
            &names.into_iter().zip(chapters.iter().map(String::as_str)).collect::<Vec<_>>(),
            expected,
        );
    }
    let book = check(
        "第一卷 潮/　第一卷 潮/第1章/甲。/番外 酒/　番外 酒/醉。/第二卷 汐/　第二卷 汐/第2章/乙。",
        "1=甲。 | 番外 酒=醉。 | 2=乙。",
    );
    assert_eq!(divisions(&book), "volume 1 潮 1-1 | volume 2 汐 2-2");
    check(
        "第1章 渡/更新于三月/　　第1章 渡/甲。//第2章 雨/更新于四月/　　第2章 雨/乙。",
        "1 渡=更新于三月/甲。 | 2 雨=更新于四月/乙。",
    );
    let book = check("第5章 第三章 渡/甲。/第6章 第四章 雨/乙。", "5 渡=甲。 | 6 雨=乙。");
    assert_eq!(notes(&book), "第5章 第三章 渡/第6章 第四章 雨");
    check("第1章 雨/雨/下了。/第2章 雪/停了。", "1 雨=雨/下了。 | 2 雪=停了。");
}

#[test]
fn the_usual_words_for_a_division_make_volumes() {
    for [first, second] in [
        ["Arc 1: ", "Arc 2: "],
        ["ARC ONE - ", "ARC TWO - "],
        ["Story Arc 1: ", "Story Arc 2: "],
        ["Act I: ", "Act II: "],
        ["Season 1: ", "Season 2: "],
        ["Saga 1: ", "Saga 2: "],
        ["Episode 1: ", "Episode 2: "],
        ["Story 1: ", "Story 2: "],
        ["Phase 1: ", "Phase 2: "],
        ["Section One: ", "Section Two: "],
        ["The First Book: ", "The Second Book: "],
        ["# Arc 1: ", "# Arc 2: "],
        ["第一季 ", "第二季 "],
        ["第一幕 ", "第二幕 "],
    ] {
        for third in ["3", "1"] {
            let text =
                format!("{first}Flood/Chapter 1/A./Chapter 2/B./{second}Ebb/Chapter {third}/C.");
            let book = check(&text, "1=A. | 2=B. | 3=C.");
            assert_eq!(divisions(&book), "volume 1 Flood 1-2 | volume 2 Ebb 3-3", "{text}");
            assert_eq!(book.title.as_deref(), Some("book"));
        }
    }
    let book = check("The Flood Arc/Chapter 1/A./The Ebb Arc/Chapter 2/B.", "1=A. | 2=B.");
    assert_eq!(divisions(&book), "volume 1 The Flood Arc 1-1 | volume 2 The Ebb Arc 2-2");
    let book = check("Season 1/Arc 1/Chapter 1/A./Arc 2/Chapter 2/B.", "1=A. | 2=B.");
    assert_eq!(divisions(&book), "volume 1 - 1-1 | volume 2 - 2-2 | part 1 - 1-2");
    check("Chapter 1/A./Phase 2: Profit/Chapter 2/B.", "1=A./Phase 2: Profit | 2=B.");
}

#[test]
fn where_names_give_no_order_the_chapters_do() {
    let texts = ["第1章/甲。", "第2章/乙。", "第3章/丙。"];
    for names in [
        ["渡口.txt", "夜雨.txt", "旧账.txt"],
        ["c.md", "b.md", "a.md"],
        ["稿 (7).txt", "稿 (2).txt", "稿 (5).txt"],
        ["渡口_v3.txt", "夜雨.txt", "旧账_v2.txt"],
        ["潮/渡口.txt", "潮/夜雨.txt", "汐/旧账.txt"],
        ["第1章.txt", "夜雨.txt", "第3章.txt"],
    ] {
        let book = read_as(
            "a.zip",
            zipped(
                &names
                    .into_iter()
                    .zip(texts.map(|text| text.replace('/', "\n")))
                    .collect::<Vec<_>>(),
            ),
            &ImportOptions::default(),
        );
        let found: Vec<_> =
            book.pieces.iter().map(|piece| format!("{}{}", piece.name, piece.text)).collect();
        assert_eq!(found, ["1甲。", "2乙。", "3丙。"], "{names:?}");
        assert_eq!(book.notices, [], "{names:?}");
    }
    check_folder(
        &[
            ("a.txt", "尾声/岸。"),
            ("b.txt", "2. 雨/乙。"),
            ("e.txt", "1. 渡/甲。"),
            ("f.txt", "楔子/雾。"),
        ],
        "楔子=雾。 | 1 渡=甲。 | 2 雨=乙。 | 尾声=岸。",
    );
    let book = check_folder(
        &[("a.txt", "第二卷 汐/第1章 账/丙。"), ("b.txt", "第一卷 潮/第1章 渡/甲。/第2章 雨/乙。")],
        "1 渡=甲。 | 2 雨=乙。 | 3 账=丙。",
    );
    assert_eq!(divisions(&book), "volume 1 潮 1-2 | volume 2 汐 3-3");
    check_folder(&[("draft2 a.txt", "甲。"), ("draft2 b.txt", "乙。")], "1 a=甲。 | 2 b=乙。");
}

#[test]
fn metadata_titles_its_chapter_and_is_no_prose() {
    let expected = "1 The Ferry=A. | 2 Night: Rain=B.";
    for shape in [
        "---/title: T/pov: Mara/---//# Chapter N//",
        "---/title: T/tags:/  - river/---/",
        "---//# scene card/title: T/---/Chapter N/",
        "---/chapter: N/title: T/.../",
        "+++/title = T/+++/Chapter N/",
        "## Chapter N/---/title: T/---//",
    ] {
        let chapters = [("1", "\"The Ferry\"", "A.//"), ("2", "'Night: Rain'", "B./")]
            .map(|(number, title, text)| shape.replace('N', number).replace('T', title) + text);
        for name in ["book.md", "book.txt"] {
            let book = check_file(name, &chapters.concat(), expected);
            assert_eq!(book.title.as_deref(), Some("book"), "{shape}");
            assert!(notes(&book).contains("The Ferry"));
        }
        check_folder(&[("1.md", &chapters[0]), ("2.md", &chapters[1])], expected);
    }
    let text = "---/title: Salt/author: Mara/---//---/title: 第三章 渡/---/甲。/---/title: 番外 酒/---/醉。";
    assert_eq!(check_file("a.md", text, "3 渡=甲。 | 番外 酒=醉。").title.as_deref(), Some("Salt"));
    let text = "---/title: Salt/---/# Chapter 1/A./# Chapter 2/B.";
    assert_eq!(check_file("a.md", text, "1=A. | 2=B.").title.as_deref(), Some("Salt"));
    check_folder(
        &[
            ("a.md", "---/title: 雨/chapter: 8/---/乙。"),
            ("b.md", "---/title: 渡/chapter: 7/---/甲。"),
        ],
        "7 渡=甲。 | 8 雨=乙。",
    );
    let panel = "A.//---/Name: Mara/Title: Pilot/---";
    check_file(
        "a.md",
        &format!("# Chapter 1/{panel}//# Chapter 2/B./# Chapter 3/C."),
        &format!("1={panel} | 2=B. | 3=C."),
    );
}

#[test]
fn invisible_characters_are_dropped_and_counted() {
    let text = "\u{2060}第1章\u{2063}\u{2063} 渡/甲\u{200b}。/\u{feff}第\u{200c}2章/👩\u{200d}🚀";
    let book = check(text, "1 渡=甲。 | 2=👩\u{200d}🚀");
    assert_eq!(book.notices, [webnoveld::msg!("invisible-dropped", count = 5_usize)]);
    check_folder(&[("1 渡\u{200b}.txt", "甲\u{200b}。"), ("2.txt", "乙。")], "1 渡=甲。 | 2=乙。");
}

#[test]
fn a_line_that_closes_a_chapter_or_a_volume_opens_none() {
    let (first, second) = ("甲。/**第 1 章 完**/字数：2", "乙。/第一卷·潮，至此完结。");
    let expected = format!("1 渡={first} | 2 雨={second} | 3=丙。");
    let book = check(&format!("第 1 章 渡/{first}/第 2 章 雨/{second}/第 3 章/丙。"), &expected);
    assert_eq!(divisions(&book), "");
    check_folder(
        &[
            ("1.md", "# 第1章 渡/甲。"),
            ("2.md", "# 第2章 雨/乙。/# 第1章 旧题/丙。/第2章 完/字数：4"),
        ],
        "1 渡=甲。 | 2 雨=乙。/# 第1章 旧题/丙。/第2章 完/字数：4",
    );
    check("第1章 渡/甲。/第2章 完/乙。", "1 渡=甲。 | 2 完=乙。");
}

#[test]
fn a_book_that_sets_its_headings_apart_has_no_others() {
    let (first, second) =
        ("甲。//第二卷 汐//他念道。", "# 第7章 旧题//乙。//# 第9章 旧题//后记//完了。");
    let book = check(
        &format!("夜航///第1卷 潮///第1章//{first}///第2章//{second}///第3章//丙。"),
        &format!("1={first} | 2={second} | 3=丙。"),
    );
    assert_eq!(divisions(&book), "volume 1 潮 1-3");
    check("夜航///第1章//甲。///第2章//乙。//第3章//丙。", "1=甲。 | 2=乙。 | 3=丙。");
}

#[test]
fn what_stands_under_a_chapter_s_heading_takes_none_of_its_text() {
    check(
        "第一卷 潮/第3章 渡/甲。/第4章 雨/**第二卷 汐**/乙。/第5章 账（1）/第3章 账/丙。/第6章/丁。",
        "3 渡=甲。 | 4 雨=**第二卷 汐**/乙。 | 5 账（1）=丙。 | 6=丁。",
    );
}

#[test]
fn a_title_that_starts_with_its_chapters_number_keeps_it() {
    check(
        "第1章 山门/甲。/第2章 第二回合/乙。/第3章 第三节课/丙。",
        "1 山门=甲。 | 2 第二回合=乙。 | 3 第三节课=丙。",
    );
    check(
        "Chapter 1: 1 Day Left/A./Chapter 2: Salt/B./Chapter 3: 3 Wishes/C.",
        "1 1 Day Left=A. | 2 Salt=B. | 3 3 Wishes=C.",
    );
}

#[test]
fn a_book_or_a_panel_that_the_story_quotes_stays_in_its_chapter() {
    for quoted in [
        "目录上写着：/第一章 引气/第二章 筑基/第三章 结丹",
        "书页上印着：/第九章 剑意",
        "他翻开门规。/第一章 总则/第一条 不得私斗。",
        "面板亮了。/---/title: 守门人/level: 4/---",
    ] {
        for first in [1, 11] {
            let second = first + 1;
            check(
                &format!("第{first}章 山门/甲。/{quoted}/乙。/第{second}章 大雪/丙。"),
                &format!("{first} 山门=甲。/{quoted}/乙。 | {second} 大雪=丙。"),
            );
        }
    }
    check("第1章/他说：/第2章/乙。/第3章/丙。", "1=他说： | 2=乙。 | 3=丙。");
}
