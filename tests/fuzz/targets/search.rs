//! A scoresheet whose cells are moved, doubled and dropped, and then corrected: the search, at the
//! width that ships, always gives a legal game.
#![no_main]

use std::sync::LazyLock;

use scanmate::shakmaty::Position;
use scanmate::shakmaty::san::San;
use scanmate::{Correction, Document, Scanner};
use serde_json::Value;

static SHEET: LazyLock<Value> = LazyLock::new(|| {
    let photo = Document::new(include_bytes!("../../fixtures/sheet.jpg").to_vec()).unwrap();
    serde_json::to_value(Scanner::new().sheet_page(&photo.page(1).unwrap()).unwrap()).unwrap()
});

/// The sheet's first cells, after the `changes`.
fn damaged(length: u8, changes: &[[u8; 3]]) -> Value {
    let mut sheet = SHEET.clone();
    for field in ["lattices", "corners"] {
        let cells = sheet[field].as_array_mut().unwrap();
        cells.truncate(1 + usize::from(length % 40));
        for &[change, one, other] in changes {
            let [one, other] = [one, other].map(|at| usize::from(at) % cells.len());
            match change % 4 {
                0 => cells.swap(one, other),
                1 => cells.insert(one, cells[other].clone()),
                2 if cells.len() > 1 => drop(cells.remove(one)),
                _ => {}
            }
        }
    }
    sheet
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&length, rest)) = bytes.split_first() else { return };
    let changes = rest.as_chunks().0;
    let changes = &changes[..changes.len().min(8)];
    let page = serde_json::from_value(damaged(length, changes)).unwrap();
    let mut sheet = Scanner::new().scoresheet(vec![page]).unwrap();
    for &[change, ply, choice] in changes.iter().filter(|change| change[0] % 4 == 3) {
        let ply = usize::from(ply) % (sheet.game().moves.len() + 1);
        let position = sheet.game().position_before(ply);
        let legal = position.legal_moves();
        let played = legal.get(usize::from(choice) % legal.len().max(1));
        let _ = sheet.correct(&match (change / 4 % 4, played) {
            (0, Some(&played)) => Correction::Set(ply, San::from_move(&position, played)),
            (1, Some(&played)) => Correction::Insert(ply, San::from_move(&position, played)),
            (2, _) => Correction::Delete(ply),
            _ => Correction::End(ply),
        });
    }
    let game = sheet.game();
    assert_eq!(game.positions().count(), game.moves.len() + 1, "an illegal move");
});
