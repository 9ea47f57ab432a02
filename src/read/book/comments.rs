//! Hangs a game's prose on its moves.

use std::ops::Range;

use super::placement::{Part, Placement};
use super::tree::Tree;
use super::volume::Volume;
use super::word::Notation;

/// The words that only say where a diagram was meant to stand.
const DIAGRAM_MARKS: [&str; 5] = ["(D)", "[D]", "[#]", "Diagram", "Diagramm"];

/// Attaches the text of `span` that is no move to the moves of `tree`. What lies in `omitted` is
/// left out. Gives the comment before the first move.
pub(super) fn attach(
    volume: &Volume,
    notation: &Notation,
    placements: &[Placement],
    tree: &mut Tree,
    span: Range<usize>,
    omitted: &[Range<usize>],
) -> String {
    let mut writer = Writer { volume, tree, omitted, owners: vec![0] };
    let mut from = span.start;
    let mut marks = marks(notation, placements).into_iter().peekable();
    while let Some((extent, mark)) = marks.next() {
        let prose = writer.prose(from..extent.start);
        from = from.max(extent.end);
        match mark {
            Mark::Move(placement) => writer.before_move(&prose, placement),
            Mark::Open => {
                writer.after_owner(&prose);
                writer.owners.push(writer.owner());
                // All that stands between the bracket and its first move leads up to that.
                if let Some(&(ref next, Mark::Move(placement))) = marks.peek()
                    && let Some(first) = writer.tree.opened_by(writer.tree.placed[placement])
                {
                    let lead_in = writer.prose(from..next.start);
                    append(&mut writer.tree.entries[first].lead_in, &lead_in);
                    from = from.max(next.start);
                }
            }
            Mark::Close => {
                writer.after_owner(&prose);
                writer.owners.pop();
            }
        }
    }
    let prose = writer.prose(from..span.end);
    writer.after_owner(&prose);
    std::mem::take(&mut tree.entries[0].ply.comment)
}

#[derive(Clone, Copy)]
enum Mark {
    /// The index of a placement.
    Move(usize),
    Open,
    Close,
}

/// The moves, and the brackets that hold some, in the order of the text.
fn marks(notation: &Notation, placements: &[Placement]) -> Vec<(Range<usize>, Mark)> {
    let mut marks = Vec::new();
    for (index, placement) in placements.iter().enumerate() {
        // A repeated move stays in its sentence, unless new moves go on from it.
        let is_run = |pair: &[Placement]| {
            pair[1].word == pair[0].word + 1 && notation.words[pair[1].word].is_adjacent
        };
        let mut run = placements[index..].windows(2).take_while(|pair| is_run(pair));
        if placement.part != Part::Repeat || run.any(|pair| pair[1].part == Part::Variation) {
            marks.push((notation.words[placement.word].extent.clone(), Mark::Move(index)));
        }
    }
    marks.sort_by_key(|(extent, _)| extent.start);
    let starts: Vec<usize> = marks.iter().map(|(extent, _)| extent.start).collect();
    let (Some(&first), Some(&last)) = (starts.first(), starts.last()) else { return marks };
    let after = |at: usize| notation.brackets.partition_point(|pair| pair.start < at);
    for pair in &notation.brackets[after(first)..after(last)] {
        if starts[starts.partition_point(|&start| start < pair.start)] < pair.end {
            marks.push((pair.start..pair.start + 1, Mark::Open));
            marks.push((pair.end..pair.end + 1, Mark::Close));
        }
    }
    marks.sort_by_key(|(extent, _)| extent.start);
    marks
}

struct Writer<'a> {
    volume: &'a Volume<'a>,
    tree: &'a mut Tree,
    omitted: &'a [Range<usize>],
    /// The entry that prose belongs to: outside brackets, and in each open one.
    owners: Vec<usize>,
}

impl Writer<'_> {
    fn owner(&self) -> usize {
        self.owners.last().copied().unwrap_or(0)
    }

    /// The text of `span`, without what is omitted and the punctuation that the moves leave behind.
    fn prose(&self, span: Range<usize>) -> String {
        let mut parts = Vec::new();
        let mut from = span.start;
        for gap in self.omitted.iter().filter(|gap| gap.start < span.end && gap.end > span.start) {
            parts.push(self.volume.prose(from..gap.start));
            from = from.max(gap.end);
        }
        parts.push(self.volume.prose(from..span.end));
        parts.retain(|part| !part.is_empty());
        let prose = parts.join(" ");
        let mut prose = prose.trim_start_matches(['.', ',', ';', ':', ' ', '…']).trim_end();
        if prose.starts_with('{') || prose.ends_with('}') {
            prose = prose.trim_matches(['{', '}', ' ']);
        }
        for mark in DIAGRAM_MARKS {
            prose = prose
                .strip_prefix(mark)
                .filter(|rest| rest.is_empty() || mark.ends_with([')', ']']))
                .unwrap_or(prose);
        }
        prose.trim().to_owned()
    }

    fn after_owner(&mut self, prose: &str) {
        let owner = self.owner();
        append(&mut self.tree.entries[owner].ply.comment, prose);
    }

    /// The sentence that leads up to a variation belongs to it.
    fn before_move(&mut self, prose: &str, placement: usize) {
        let entry = self.tree.placed[placement];
        match self.tree.opened_by(entry) {
            Some(first) => {
                let sentence_ends =
                    [". ", "! ", "? "].map(|end| prose.rfind(end).map_or(0, |at| at + 2));
                let is_whole = prose.ends_with(['.', '!', '?']);
                let cut = if is_whole {
                    prose.len()
                } else {
                    sentence_ends.into_iter().max().unwrap_or(0)
                };
                self.after_owner(prose[..cut].trim_end());
                append(&mut self.tree.entries[first].lead_in, &prose[cut..]);
            }
            None => self.after_owner(prose),
        }
        if let Some(owner) = self.owners.last_mut() {
            *owner = entry;
        }
    }
}

fn append(comment: &mut String, prose: &str) {
    if prose.chars().filter(|symbol| symbol.is_alphanumeric()).count() < 2 {
        return;
    }
    if !comment.is_empty() {
        comment.push(' ');
    }
    comment.push_str(prose);
}
