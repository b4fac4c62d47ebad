//! Each fixture is one string, and what it splits into is one line.

use super::*;

fn read_as(name: &str, text: &str, options: &ImportOptions) -> Result<Manuscript> {
    let book = read(Source::File { name, bytes: text.into() }, options)?;
    let Account { total, chapters, extras, headings, notes, repeated, markup } = book.account;
    assert_eq!(total, lines::char_count(text));
    let sum = chapters + extras + headings + notes + repeated + markup;
    assert_eq!(sum, total, "{:?}", book.account);
    Ok(book)
}

fn outline(book: &Manuscript) -> String {
    let piece = |piece: &Piece| {
        let title = piece.title.as_ref().map(|title| format!(" {title}")).unwrap_or_default();
        format!("{}{title}={}", piece.name, piece.text.replace('\n', "/"))
    };
    book.pieces.iter().map(piece).collect::<Vec<_>>().join(" | ")
}

/// `/` ends a line.
#[track_caller]
fn check(text: &str, expected: &str) -> Manuscript {
    let book = read_as("book.txt", &text.replace('/', "\n"), &ImportOptions::default()).unwrap();
    assert_eq!(outline(&book), expected);
    book
}

fn divisions(book: &Manuscript) -> String {
    let line = |division: &Division| {
        format!(
            "{} {} {} {}",
            division.tier,
            division.number,
            division.title.as_deref().unwrap_or("-"),
            division.range.unwrap()
        )
    };
    book.divisions.iter().map(line).collect::<Vec<_>>().join(" | ")
}

fn note(book: &Manuscript, matter: Matter) -> String {
    book.notes
        .iter()
        .find(|(known, _)| *known == matter)
        .map(|(_, text)| text.replace('\n', "/"))
        .unwrap_or_default()
}

#[test]
fn a_gap_and_a_late_start_are_kept() {
    check(
        "第一百零三章 雨/甲。/第一百四回 雪/乙。/第１０７章/丙。",
        "103 雨=甲。 | 104 雪=乙。 | 107=丙。",
    );
    check("Chapter XII/A./Chapter Thirteen/B.", "12=A. | 13=B.");
    check("# 12/A./# 13. Salt/B.", "12=A. | 13 Salt=B.");
}

#[test]
fn front_matter_is_apart_and_extras_keep_their_place() {
    let text = "《夜航》/简介：一条船。/楔子/雾。/第一章 雨/甲。/番外 酒/醉。/第二章/乙。/番外/醒。/尾声/岸。";
    let book =
        check(text, "楔子=雾。 | 1 雨=甲。 | 番外 酒=醉。 | 2=乙。 | 番外2=醒。 | 尾声=岸。");
    assert_eq!(
        (book.title.as_deref(), note(&book, Matter::Front).as_str()),
        (Some("夜航"), "《夜航》/简介：一条船。")
    );
    check(
        "Prologue/Fog./Chapter 1/Prologue to nothing/Epilogue: Ashore/Sand.",
        "Prologue=Fog. | 1=Prologue to nothing | Epilogue Ashore=Sand.",
    );
    check("第0章 雾/雾。/第1章/甲。", "序章 雾=雾。 | 1=甲。");
}

#[test]
fn numbers_that_restart_are_counted_through() {
    let book = check(
        "第一卷 潮/第一章/甲。/第二章/乙。/第一卷 完/第二卷 汐/题记。/第一章/丙。",
        "1=甲。 | 2=乙。/第一卷 完 | 3=丙。",
    );
    assert_eq!(divisions(&book), "volume 1 潮 1-2 | volume 2 汐 3-3");
    assert_eq!(
        (book.pieces[2].printed.as_deref(), note(&book, Matter::Between).as_str()),
        (Some("第一章"), "第二卷 汐//题记。")
    );
    let book = check(
        "第一卷 潮 第一章 雨/甲。/第二卷 汐 第一章 雨/乙。/第二卷 汐 第二章/丙。",
        "1 雨=甲。 | 2 雨=乙。 | 3=丙。",
    );
    assert_eq!(divisions(&book), "volume 1 潮 1-1 | volume 2 汐 2-3");
    let book = check(
        "PART I/BOOK ONE/CHAPTER I/A./BOOK TWO/CHAPTER I/B./CHAPTER II/C.//LAST THINGS//CHAPTER I/D.",
        "1=A. | 2=B. | 3=C. | 4=D.",
    );
    assert_eq!(
        divisions(&book),
        "volume 1 - 1-1 | volume 2 - 2-3 | volume 3 LAST THINGS 4-4 | part 1 - 1-4"
    );
    let book = check(
        "第一章 港/第1話 霧/あ。/第2話/い。/第二章 海/第3話/う。",
        "1 霧=あ。 | 2=い。 | 3=う。",
    );
    assert_eq!(divisions(&book), "volume 1 港 1-2 | volume 2 海 3-3");
}

#[test]
fn a_contents_list_makes_no_chapters() {
    let body = "楔子/雾。/第一章 雨/甲。/第二章 雪/乙。/第三章 晴/丙。/尾声/岸。";
    let list = "目录/楔子/第一章 雨 1/第二章 雪 9/第三章 晴 20/尾声";
    let expected = "楔子=雾。 | 1 雨=甲。 | 2 雪=乙。 | 3 晴=丙。 | 尾声=岸。";
    for text in
        [format!("{list}/{body}"), format!("{list}/献给母亲。/{body}"), format!("{body}/{list}")]
    {
        check(&text.replace("岸。/目录", "岸。"), expected);
    }
    check("Chapter 1/Chapter 2/Chapter 1/A./Chapter 2/B.", "1=A. | 2=B.");
    let long = "Salt. ".repeat(200);
    let text = format!(
        "Chapter 1/A storm./Chapter 2/A wreck./Chapter 3/A sail./Chapter 1/{long}/Chapter 2/{long}/Chapter 3/{long}"
    );
    check(&text, &[1, 2, 3].map(|number| format!("{number}={}", long.trim())).join(" | "));
}

#[test]
fn a_heading_or_a_chapter_that_is_printed_twice_is_one() {
    check("第一章 雨/第一章 雨/甲。/第二章 雪/乙。/第二章 雪/丙。", "1 雨=甲。 | 2 雪=乙。/丙。");
    check("第一章 雨/甲。/第一章 雨/甲。/第二章/乙。", "1 雨=甲。 | 2=乙。");
    check(
        "第一章 雨/甲。/第二章 雪/乙。/第二章 晴/丙。/第四章/丁。",
        "1 雨=甲。 | 2 雪=乙。 | 3 晴=丙。 | 4=丁。",
    );
}

#[test]
fn prose_that_starts_like_a_heading_stays_prose() {
    check(
        "第三回 雨/第四回中已经说过。/第九部队开进了城/第四回 雪/第五回合他输了",
        "3 雨=第四回中已经说过。/第九部队开进了城 | 4 雪=第五回合他输了",
    );
    check(
        "第1章 雨//　　他写下：/　　第7章 结局//第2章 雪//乙。",
        "1 雨=　　他写下：/　　第7章 结局 | 2 雪=乙。",
    );
    check(
        "第1章雨/甲。/第2章中了埋伏/乙。/第3章晴/丙。",
        "1 雨=甲。 | 2 中了埋伏=乙。 | 3 晴=丙。",
    );
}

#[test]
fn one_style_is_chosen() {
    check("一/甲。/二/1/乙。/三/1999/丙。", "1=甲。 | 2=1/乙。 | 3=1999/丙。");
    check(
        "1. Rain/A./2. Snow/Bring:/1. rope/2. oars/B./3. Sun/C.",
        "1 Rain=A. | 2 Snow=Bring:/1. rope/2. oars/B. | 3 Sun=C.",
    );
    check(
        "第一章/1/甲。/2/乙。/第二章/1/丙。/2/丁。/3/戊。",
        "1=1/甲。/2/乙。 | 2=1/丙。/2/丁。/3/戊。",
    );
    let book =
        check("# Salt/## Rain/A./### Later/B./## Snow/C.", "1 Rain=A./### Later/B. | 2 Snow=C.");
    assert_eq!(book.title.as_deref(), Some("Salt"));
}

#[test]
fn wrapped_lines_are_joined_and_verse_is_not() {
    let line = "潮水涨上来的时候渡口只剩下一条船他把灯挂在船头";
    let verse = "　　一帆风雨路三千，把酒临江夜未眠，再斟一盏敬流年。";
    check(
        &format!("第一章/　　{line}/{line}/{line}/等。/{verse}/{verse}"),
        &format!("1=　　{line}{line}{line}等。/{verse}/{verse}"),
    );
    check(&format!("第一章/{verse}/{verse}/{verse}"), &format!("1={verse}/{verse}/{verse}"));
    let line = "The tide came in over the flats and took the last of the";
    check(
        &format!("Chapter 1//{line}/{line}/{line}/light.//Then rain."),
        &format!("1={line} {line} {line} light.//Then rain."),
    );
}

#[test]
fn titles_rules_and_licences_are_no_part_of_the_text() {
    let long = "Salt. ".repeat(50);
    let chapters = [(1, "Rain"), (2, "Snow"), (3, "Sun")];
    let text = chapters
        .map(|(number, title)| format!("CHAPTER {number}./{title}//{long}//-----/"))
        .concat();
    let expected =
        chapters.map(|(number, title)| format!("{number} {title}={}", long.trim())).join(" | ");
    let book = check(&format!("{text}*** END OF THE EBOOK ***/Epilogue/Licence."), &expected);
    assert_eq!(note(&book, Matter::Back), "*** END OF THE EBOOK ***/Epilogue/Licence.");
    check(
        "［＃８字下げ］一［＃「一」は中見出し］/　｜小舟《こぶね》が出た。/［＃８字下げ］二［＃「二」は中見出し］/※［＃「さんずい＋夕」］だ。",
        "1=　小舟が出た。 | 2=※［＃「さんずい＋夕」］だ。",
    );
}

#[test]
fn the_author_may_say_what_a_heading_is() {
    let text = "场景 1 雨\n甲。\n场景 2 雪\n乙。";
    let with = |headings: Option<&str>| {
        let options =
            ImportOptions { headings: headings.map(str::to_owned), ..ImportOptions::default() };
        read_as("", text, &options)
            .map_or_else(|fault| fault.message.key.to_owned(), |book| outline(&book))
    };
    assert_eq!(with(None), "no-headings");
    assert_eq!(with(Some(r"^场景 (\d+)")), "1 雨=甲。 | 2 雪=乙。");
    assert_eq!(with(Some(r"^场景 \d+ (?<title>.*)")), "1 雨=甲。 | 2 雪=乙。");
    assert_eq!(with(Some("none")), "1=场景 1 雨/甲。/场景 2 雪/乙。");
    assert_eq!(with(Some("^幕")), "pattern-unmatched");
    assert_eq!(with(Some("(")), "bad-heading-pattern");
}

#[test]
fn pages_of_one_chapter_are_joined_and_capitals_are_the_last_resort() {
    let book = read_as(
        "",
        "第1章 雨 (第1/2页)\n甲。\n第1章 雨 (第2/2页)\n乙。",
        &ImportOptions::default(),
    );
    assert_eq!(outline(&book.unwrap()), "1 雨=甲。/乙。");
    let (long, titles) = ("Salt. ".repeat(400), [(1, "THE DOOR"), (2, "THE KEY"), (3, "THE ROOM")]);
    let text = titles.map(|(_, title)| format!("///{title}//{long}")).concat();
    check(
        &format!("///SALT//By Nobody{text}"),
        &titles.map(|(number, title)| format!("{number} {title}={}", long.trim())).join(" | "),
    );
}

#[test]
fn an_odd_heading_opens_its_chapter_and_prose_opens_none() {
    check("第一章 甲/来。/第二章 乙/走。/第三章中计/回。", "1 甲=来。 | 2 乙=走。 | 3 中计=回。");
    check(
        "第1章 甲/来。/第2-3章 乙/走。/第3.5章 间/等。/大结局/回。",
        "1 甲=来。 | 2 乙=走。 | 第3.5章 间=等。 | 大结局=回。",
    );
    check(
        "第一章 甲/来。/引子 是一味药。/走。/第二章 乙/回。",
        "1 甲=来。/引子 是一味药。/走。 | 2 乙=回。",
    );
    check(
        "第一章 甲/书上写着/第三章 总纲/他合上书。/第二章 乙/走。/第三章 丙/回。",
        "1 甲=书上写着/第三章 总纲/他合上书。 | 2 乙=走。 | 3 丙=回。",
    );
}

#[test]
fn hashtags_in_chinese_are_not_aozora_notes() {
    check(
        "第一章/他读《诗》。［＃话题］/第二章/［＃热搜］甲｜乙。",
        "1=他读《诗》。［＃话题］ | 2=［＃热搜］甲｜乙。",
    );
}

#[test]
fn a_bracket_that_opens_no_tag_is_text() {
    let page = "<html><body><h1>第一章</h1><p>I <3 you << a < b，<九阴真经>。</p></body></html>";
    let book = read(Source::File { name: "a.html", bytes: page.into() }, &ImportOptions::default())
        .unwrap();
    assert_eq!(outline(&book), "1=I <3 you << a < b，<九阴真经>。");
}

#[track_caller]
fn check_markdown(text: &str, expected: &str) -> Manuscript {
    let book = read_as("book.md", &text.replace('/', "\n"), &ImportOptions::default()).unwrap();
    assert_eq!(outline(&book), expected);
    book
}

#[test]
fn dashes_underline_a_title_and_part_scenes_under_prose() {
    let book = check_markdown(
        "Salt/====//Rain/----/A./---/B.//Snow/---//C.//---//D.",
        "1 Rain=A./---/B. | 2 Snow=C.//---//D.",
    );
    assert_eq!(book.title.as_deref(), Some("Salt"));
    check_markdown("第一章 雨/---/甲。//第二章 雪/---/乙。", "1 雨=甲。 | 2 雪=乙。");
    check_markdown("## Rain/A.//Later/---/B./## Snow/C.", "1 Rain=A.//Later/---/B. | 2 Snow=C.");
}

#[test]
fn a_number_may_have_its_thousands_set_off() {
    check(
        "Chapter 999/A./Chapter 1,000: Salt/B./Chapter 1,001/C.",
        "999=A. | 1000 Salt=B. | 1001=C.",
    );
}

#[test]
fn a_number_that_counts_nothing_is_a_title() {
    check_markdown("# Rain/A./# 1984/B./# 3 Wishes/C.", "1 Rain=A. | 2 1984=B. | 3 3 Wishes=C.");
    check_markdown("# 1984/A./# 3 Wishes/B.", "1 1984=A. | 2 3 Wishes=B.");
    check_markdown("# 3 Wishes/A./# 4 Salt/B.", "3 Wishes=A. | 4 Salt=B.");
    for title in ["1984", "3 Wishes"] {
        for chapters in ["## Chapter 1: Rain/A./## Chapter 2: Snow/B.", "## Rain/A./## Snow/B."] {
            let book = check_markdown(&format!("# {title}/{chapters}"), "1 Rain=A. | 2 Snow=B.");
            assert_eq!((book.title.as_deref(), divisions(&book).as_str()), (Some(title), ""));
        }
    }
}

#[test]
fn a_volume_with_no_chapters_yet_is_reported_and_is_no_prose() {
    let book = check("第一卷 潮/第一章/甲。/第二章/乙。/第二卷 汐", "1=甲。 | 2=乙。");
    assert_eq!(divisions(&book), "volume 1 潮 1-2");
    assert_eq!(
        book.notices,
        [crate::msg!("headings-empty", count = 1_usize, headings = vec!["第二卷 汐"])]
    );
    check("第一卷 潮/第一章/甲。/第二章/乙。/第一卷 完", "1=甲。 | 2=乙。/第一卷 完");
}

#[test]
fn a_first_line_that_reads_as_a_section_stays_in_its_chapter() {
    check(
        "第一章 雨/甲。/第二章/第三节 课下了/乙。/第三章 晴/丙。",
        "1 雨=甲。 | 2=第三节 课下了/乙。 | 3 晴=丙。",
    );
}

#[test]
fn thousands_of_extras_each_get_a_name() {
    let text = format!("第一章\n甲。\n番外3\n乙。\n{}", "番外\n丙。\n".repeat(8000));
    let book = read_as("", &text, &ImportOptions::default()).unwrap();
    let names: Vec<_> = book.pieces.iter().map(|piece| piece.name.to_string()).collect();
    assert_eq!(names[..5], ["1", "番外3", "番外", "番外2", "番外4"]);
    assert_eq!((names.len(), names[8001].as_str()), (8002, "番外8001"));
}
