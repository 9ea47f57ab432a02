//! Tells main lines from the moves in notes, and one game from the next.
//!
//! The main line is the chain of runs whose move numbers follow on, and that look most like a
//! main line: alone on their lines, or bold.

use rustc_hash::FxHashMap;

use super::Score;
use super::runs::Run;
use super::token::Kind;

/// What a ply counts for, by how its run is set.
const DISPLAYED: f32 = 1.0;
const LEADING: f32 = 0.4;
const INLINE: f32 = 0.2;
const BOLD: f32 = 0.8;
/// What a link costs when the numbers do not follow on.
const NEW_GAME: f32 = 0.3;
const NEW_POSITION: f32 = 0.15;
const SMALL_GAP: f32 = 0.9;
const ANY_JUMP: f32 = 2.5;
/// Going on after a resignation.
const AFTER_THE_END: f32 = 8.0;

#[derive(Clone, Copy)]
struct Link {
    merit: f32,
    before: Option<usize>,
    starts_game: bool,
    /// The ply after the run's last.
    end: usize,
}

fn weight(score: &Score, run: &Run) -> f32 {
    let bold = run.entries.iter().filter(|entry| score.is_bold(entry.token)).count() as f32
        / run.entries.len() as f32;
    let setting = match (run.leads, run.closes && !run.has_commas) {
        (true, true) => DISPLAYED,
        (true, false) => LEADING,
        _ => INLINE,
    };
    setting + BOLD * bold
}

/// The games among `runs`, each as the indices of its main line's runs.
pub(super) fn games(score: &Score, runs: &[Run], first_ply: usize) -> Vec<Vec<usize>> {
    let is_numbered = runs.iter().any(|run| run.first_ply().is_some());
    let mut links: Vec<Option<Link>> = Vec::new();
    let mut by_end: FxHashMap<usize, usize> = FxHashMap::default();
    let mut best: Option<usize> = None;
    for (at, run) in runs.iter().enumerate() {
        let between = &score.tokens[at
            .checked_sub(1)
            .map_or(run.tokens.start.saturating_sub(200), |before| runs[before].tokens.end)
            ..run.tokens.start];
        let adjacent = at.checked_sub(1).filter(|&before| {
            links[before].is_some()
                && runs[before].closes
                && score.prose_free(runs[before].tokens.end..run.tokens.start)
        });
        let weight = weight(score, run);
        let is_displayed = weight >= DISPLAYED;
        let follows_displayed = adjacent.is_some_and(|before| is_set_apart(score, &runs[before]));
        // Each way to link: the run before, the cost, and whether a new game starts.
        let mut ways: Vec<(Option<usize>, f32, bool)> = Vec::new();
        match run.first_ply() {
            Some(ply) => {
                let ending_at = |end: usize| by_end.get(&end).copied();
                ways.extend(ending_at(ply).map(|before| (Some(before), 0.0, false)));
                if ply == first_ply && (run.leads || run.entries.len() >= 6) || best.is_none() {
                    ways.push((
                        best,
                        if best.is_some() { NEW_GAME } else { 0.0 }
                            + if ply == first_ply { 0.0 } else { ANY_JUMP },
                        true,
                    ));
                }
                if ply == first_ply {
                    ways.push((None, 0.0, true));
                } else {
                    let near = (ply.saturating_sub(3)..=ply + usize::from(is_displayed))
                        .filter_map(ending_at);
                    ways.extend(near.map(|before| (Some(before), SMALL_GAP, false)));
                    ways.extend(
                        adjacent
                            .filter(|_| run.leads)
                            .map(|before| (Some(before), NEW_GAME, false)),
                    );
                    ways.extend(
                        best.filter(|_| is_displayed || run.entries.len() > 12)
                            .map(|before| (Some(before), ANY_JUMP, false)),
                    );
                }
                if between.iter().any(|token| token.kind == Kind::Diagram)
                    || (score.is_print() && ply == 1 && run.leads)
                {
                    ways.push((best, NEW_POSITION, true));
                }
            }
            None if is_numbered => {
                let follows = adjacent.or(best).filter(|_| {
                    is_displayed
                        && between.last().is_some_and(|token| token.kind == Kind::Paragraph)
                });
                ways.extend(
                    follows.map(|before| (Some(before), 0.5 * run.entries.len() as f32, false)),
                );
            }
            None if is_displayed
                || run.entries.len() >= 4
                || runs.len() == 1 && run.entries.len() > 1 =>
            {
                ways.push((best, 0.0, best.is_none()))
            }
            None => {}
        }
        let link = |(before, cost, starts_game): (Option<usize>, f32, bool)| {
            let (merit, end) = before
                .and_then(|before| links[before])
                .map_or((0.0, first_ply), |link| (link.merit, link.end));
            // Plies that the chain already has are not gained again. One may be Black's without its dots.
            let is_misnumbered = is_displayed && follows_displayed && before == adjacent;
            let overlap = run
                .first_ply()
                .filter(|_| !starts_game && !is_misnumbered)
                .map_or(0, |ply| end.saturating_sub(ply + usize::from(is_displayed)));
            let is_over = !starts_game
                && before.is_some_and(|before| score.announces_result(runs[before].tokens.end - 1));
            let cost = cost + if is_over { AFTER_THE_END } else { 0.0 };
            Link {
                merit: merit - cost - (DISPLAYED + BOLD) * overlap as f32
                    + weight * run.entries.len() as f32,
                before,
                starts_game,
                end: run.end_ply().unwrap_or(end + run.entries.len()),
            }
        };
        let link = ways.into_iter().rev().map(link).max_by(|a, b| a.merit.total_cmp(&b.merit));
        links.push(link);
        let Some(link) = link else { continue };
        // Of two equal candidates the later wins: a note comes before the move that was played.
        let beats = |other: Option<usize>| {
            other
                .and_then(|other| links[other])
                .is_none_or(|other| link.merit >= other.merit - 1e-3)
        };
        if beats(by_end.get(&link.end).copied()) {
            by_end.insert(link.end, at);
        }
        if beats(best) {
            best = Some(at);
        }
    }

    let mut chain: Vec<usize> = std::iter::successors(best, |&at| links[at]?.before).collect();
    chain.reverse();
    chain
        .chunk_by(|_, &next| links[next].is_some_and(|link| !link.starts_game))
        .map(|game| without_last_notes(score, runs, game))
        .collect()
}

/// Whether a run stands alone on its lines, or is bold.
pub(super) fn is_set_apart(score: &Score, run: &Run) -> bool {
    weight(score, run) >= DISPLAYED
}

/// Whether a game's main line is, as a rule, set apart from its notes.
pub(super) fn has_the_habit<'a>(score: &Score, runs: impl Iterator<Item = &'a Run>) -> bool {
    let (apart, inline): (Vec<&Run>, Vec<&Run>) = runs.partition(|run| is_set_apart(score, run));
    let plies = |runs: &[&Run]| runs.iter().map(|run| run.entries.len()).sum::<usize>();
    apart.len() >= 2 && plies(&apart) >= 2 * plies(&inline)
}

/// Where a main line is set apart, moves in the prose after its end are a note on it.
fn without_last_notes(score: &Score, runs: &[Run], game: &[usize]) -> Vec<usize> {
    let opens_paragraph = |at: &usize| {
        runs[*at].tokens.start > 0
            && score.tokens[runs[*at].tokens.start - 1].kind == Kind::Paragraph
            && runs[*at].entries.len() > 3
    };
    let length = game
        .iter()
        .rposition(|at| is_set_apart(score, &runs[*at]) || opens_paragraph(at))
        .filter(|_| has_the_habit(score, game.iter().map(|&at| &runs[at])))
        .map_or(game.len(), |last| last + 1);
    game[..length].to_vec()
}
