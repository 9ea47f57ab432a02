use std::io::{Cursor, Write};

use super::Players;

/// Each pairing as `name=value` pairs, in the order of their names.
fn pairings(file: impl AsRef<[u8]>) -> Vec<String> {
    let players = Players::parse(file.as_ref()).unwrap();
    let words = |tags: &crate::Tags| {
        let mut pairs: Vec<_> =
            tags.iter().map(|(name, value)| format!("{name}={value}")).collect();
        pairs.sort();
        pairs.join("|")
    };
    players.pairings().iter().map(words).collect()
}

fn archive(members: &[(&str, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

const EXPORT: [&str; 10] = [
    "From the Tournament-Database of Chess-Results",
    "Spring Open",
    "",
    "Pairings/Results",
    "Round 3 on 2026/03/15 at 10:00",
    "Bo.;No.;;White;Rtg;Pts.;Result;Pts.;;Black;Rtg;No.",
    "1;4;GM;Tal, Mikhail;2700;2;½ - ½;2;;Lasker, Emanuel;0;7",
    "2;5;;Euwe, Max;2600;1;+ - -;1;;Fine, Reuben;2500;8",
    "3;6;;Keres, Paul;2650;0;1;;;bye;;",
    "Chess-Tournament-Results-Server",
];
const TAL_LASKER: &str = "Black=Lasker, Emanuel|Board=1|Date=2026.03.15|Event=Spring Open|\
    Result=1/2-1/2|Round=3|White=Tal, Mikhail|WhiteElo=2700|WhiteTitle=GM";

#[test]
fn lists_tables_and_pairings_give_the_same_names() {
    for text in [
        "Lasker, Emanuel\r\nTal, Mikhail\r\n",
        "Open\nNo;Last name;First name\n1;Tal;Mikhail\n2;Lasker;Emanuel\n",
        "[White \"Tal, Mikhail\"]\n[Black \"Lasker, Emanuel\"]\n*\n",
        "[White \"Tal, Mikhail\"] [Black \"Lasker, Emanuel\"] *",
        "1. Tal, Mikhail 2700\n\"Lasker,\u{a0}Emanuel \"\n",
        "Round 1\nBo.\tName\tResult\tName\n1\tTal, Mikhail\t\tLasker, Emanuel\n",
        "```\n\"Tal\",\"Mikhail\"\nLasker,Emanuel\n```\n",
        "sep=;\nwhite_player;BLACK\nTal, Mikhail;Lasker, Emanuel\nWhite;Black\n",
    ] {
        let players = Players::parse(text.as_bytes()).unwrap();
        assert_eq!(players.names(), ["Lasker, Emanuel", "Tal, Mikhail"], "{text}");
    }
}

#[test]
fn an_export_gives_its_played_games_in_any_language_and_separator() {
    let english = EXPORT.join("\r\n");
    let german = english
        .replace("Round 3 on 2026/03/15 at", "3. Runde am 15.03.2026 um")
        .replace(EXPORT[5], "Br.;Nr.;;Name;Elo;Pkt.;Ergebnis;Pkt.;;Name;Elo;Nr.");
    let spanish = english
        .replace("Round 3 on", "3. Ronda el")
        .replace(EXPORT[5], "M.;No.;;Blancas;Elo;Pts.;Resultado;Pts.;;Negras;Elo;No.");
    for text in [english.replace(';', "\t"), english.replace(';', " | "), english, german, spanish]
    {
        assert_eq!(pairings(&text), [TAL_LASKER], "{text}");
        assert_eq!(Players::parse(text.as_bytes()).unwrap().names().len(), 5);
    }
}

#[test]
fn a_table_may_be_lined_up_with_spaces() {
    let text = "Spring Open\nPairings of round 3 (2026-03-15)\n\n\
        Bo.  White Player            Pts   Result   Pts  Black Player\n\
        ----------------------------------------------------------------\n \
        1   GM Tal, Mikhail (2700)    2   1/2-1/2        Lasker, Emanuel\n";
    assert_eq!(pairings(text), [TAL_LASKER]);
}

#[test]
fn games_may_be_typed_one_a_line() {
    let text = "Round 3\n1. Tal, Mikhail - Lasker, Emanuel 1 - 0\n2) Euwe vs Fine\n3. Keres - BYE";
    assert_eq!(
        pairings(text),
        [
            "Black=Lasker, Emanuel|Board=1|Result=1-0|Round=3|White=Tal, Mikhail",
            "Black=Fine|Board=2|Round=3|White=Euwe"
        ]
    );
}

#[test]
fn workbooks_give_what_their_csv_gives() {
    let (mut strings, mut xlsx, mut ods) = (String::new(), String::new(), String::new());
    let mut count = 0;
    for line in EXPORT {
        xlsx += "<row>";
        ods += "<t:table-row>";
        for (cell, column) in line.split(';').zip('A'..) {
            ods += &format!("<t:table-cell><p>{cell}</p></t:table-cell>");
            if cell.parse::<u16>().is_ok() {
                xlsx += &format!("<c r='{column}1'><v>{cell}</v></c>");
            } else if !cell.is_empty() {
                strings += &format!("<si><t>{cell}</t></si>");
                xlsx += &format!("<c r='{column}1' t='s'><v>{count}</v></c>");
                count += 1;
            }
        }
        xlsx += "<c r='XFD1'><v>1</v></c></row>";
        ods += "<t:table-cell t:number-columns-repeated='99999999999'/></t:table-row>";
    }
    let parts = [
        ("xl/workbook.xml", String::new()),
        ("xl/sharedStrings.xml", strings),
        ("xl/worksheets/sheet1.xml", xlsx),
    ];
    assert_eq!(pairings(archive(&parts)), [TAL_LASKER]);
    assert_eq!(pairings(archive(&[("content.xml", ods)])), [TAL_LASKER]);
}

#[test]
fn a_report_for_fide_gives_every_round() {
    let player = |number: u8, title: &str, name: &str, id: u32, rounds: &str| {
        format!(
            "001 {number:4} m{title:>3} {name:33} 2700 LAT {id:11} 1936/11/09  1.5    1  {rounds}\n"
        )
    };
    let text =
        format!("012 Spring Open\n022 Riga\n042 2025/12/31\n{:91}25/12/31  26/01/01\n", "132")
            + &player(1, "g", "Tal, Mikhail", 11, "   2 w =     2 b 1     2 w +")
            + &player(2, "", "Réti, Richard", 0, "   1 b =     1 w 0     1 b -");
    assert_eq!(
        pairings(text),
        [
            "Black=Réti, Richard|BlackElo=2700|Date=2025.12.31|Event=Spring Open|Result=1/2-1/2|\
            Round=1|Site=Riga|White=Tal, Mikhail|WhiteElo=2700|WhiteFideId=11|WhiteTitle=GM",
            "Black=Tal, Mikhail|BlackElo=2700|BlackFideId=11|BlackTitle=GM|Date=2026.01.01|\
            Event=Spring Open|Result=0-1|Round=2|Site=Riga|White=Réti, Richard|WhiteElo=2700"
        ]
    );
}

#[test]
fn a_round_in_pgn_may_hold_the_board() {
    let text = "[Round \"3.12\"]\n[White \"Tal\"]\n[Black \"Euwe\"]\n[Date \"????.??.??\"]\n*";
    assert_eq!(pairings(text), ["Black=Euwe|Board=12|Round=3.12|White=Tal"]);
    let tags = [("Round".into(), "3".into()), ("White".into(), "Tal".into())].into();
    assert_eq!(Players::parse(text.as_bytes()).unwrap().pairing_of(&tags), Some(0));
}

#[test]
fn a_file_that_yields_nothing_names_the_cause() {
    for (file, cause) in [
        (&b"1;Tal;Lasker"[..], "line 1 has several columns"),
        (b"White,Black\n\"Tal,Lasker\nEuwe,Keres\nFine,Flohr", "line 2 is never closed"),
        (b"White,Black\n", "no names"),
        (b"\xd0\xcf\x11\xe0", "save it as XLSX"),
        (&archive(&[("a.txt", "Tal".into())]), "no XLSX or ODS"),
    ] {
        let message = Players::parse(file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_round_and_a_board_are_numbers_however_a_spreadsheet_pads_them() {
    let table = "Round,Board,White,Black\n01,2.0,Euwe,Keres\n";
    assert_eq!(pairings(table), ["Black=Keres|Board=2|Round=1|White=Euwe"]);
}
