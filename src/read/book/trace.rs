//! Shows how a book was understood, for whoever has to find out why a page is misread.

use super::placement::{Part, Placement};
use super::volume::Volume;
use super::word::Word;

/// The book's text, with each word's part after it: `M`ain line, `V`ariation, `R`epeat, or `?` for
/// prose. `*` marks a start, `!` a repair, and `+` or `-` the looks of a main line or of a note.
pub(super) fn annotated(
    volume: &Volume,
    words: &[Word],
    placements: &[Placement],
    main_odds: &[f32],
) -> String {
    let mut marks: Vec<String> = vec!["?".into(); words.len()];
    for placement in placements {
        let mark = &mut marks[placement.word];
        *mark = match placement.part {
            Part::Main => "M",
            Part::Variation => "V",
            Part::Repeat | Part::Prose => "R",
        }
        .into();
        if placement.starts_game {
            mark.push('*');
        }
        if placement.is_repair {
            mark.push('!');
        }
    }
    let mut text: Vec<String> = volume.text.iter().map(char::to_string).collect();
    for ((word, mark), &odds) in words.iter().zip(marks).zip(main_odds) {
        let looks = if odds > 1.0 {
            "+"
        } else if odds < -1.0 {
            "-"
        } else {
            ""
        };
        text[word.span.end - 1] += &format!("‹{mark}{looks}›");
    }
    text.concat()
}
