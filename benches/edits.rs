//! Edits every scoresheet of some folders through a store, as the review page does.
//!
//! Usage: `cargo bench --bench edits -- FOLDER...`, where each folder holds `labels.jsonl`.
//!
//! It fails unless, on every sheet, confirming each move of the first reading leaves the moves as
//! they are, and each kind of edit is undone exactly. It then corrects the first wrong ply until the
//! game is right, and reports the times and the wrong plies that a correction made `sure`.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use scanmate::shakmaty::Position;
use scanmate::shakmaty::san::{San, SanPlus};
use scanmate::{
    Action, Batch, Correction, Edit, Finding, Game, Input, Kind, Scanner, Status, Store,
};
use serde::Deserialize;
use serde_json::{Value, json};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Each kind of correction is tried at so many plies of a game, evenly spread.
const PLIES_TRIED: usize = 3;

#[derive(Deserialize)]
struct Label {
    /// The pages of each copy.
    copies: Vec<Vec<String>>,
    moves: Vec<SanPlus>,
    /// `false` if the label stops before the sheet does.
    complete: Option<bool>,
}

#[derive(Default)]
struct Tally {
    sheets: usize,
    confirmed: usize,
    undone: usize,
    /// Those of the corrections towards the label.
    times: Vec<Duration>,
    made_sure: usize,
    made_sure_wrongly: usize,
    faults: usize,
}

/// One copy in a store of its own.
struct Sheet<'a> {
    scanner: &'a Scanner,
    store: Store,
    id: i64,
}

impl Sheet<'_> {
    fn game(&self) -> Outcome<Game> {
        match self.store.entry(self.id)?.finding {
            Finding::Game(game) => Ok(game),
            _ => Err("it is no game".into()),
        }
    }

    fn edit(&self, edit: Edit) -> Outcome {
        self.store.edit(self.scanner, self.id, &edit)?;
        Ok(())
    }

    fn state(&self) -> Outcome<Value> {
        Ok(self
            .store
            .entries()?
            .iter()
            .map(|own| json!([own.id, own.pages, own.finding]))
            .collect())
    }

    fn undo(&self) -> Outcome {
        let step = self.store.next_to_undo()?.ok_or("nothing can be undone")?;
        self.store.turn_back(self.scanner, step.id, false)?;
        Ok(())
    }

    fn confirm_each_move(&self, tally: &mut Tally) -> Outcome {
        let first = moves(&self.game()?);
        for (ply, &san) in first.iter().enumerate() {
            self.edit(Edit::Moves(Correction::Set(ply, san)))?;
            if moves(&self.game()?) != first {
                return Err(format!("confirming ply {ply} changed the game").into());
            }
            tally.confirmed += 1;
        }
        self.edit(Edit::Reset)
    }

    fn undo_each_edit(&self, tally: &mut Tally) -> Outcome {
        let (game, before) = (self.game()?, self.state()?);
        let mut edits = vec![Edit::Tag("Annotator".into(), "A".into()), Edit::Approve];
        let length = game.moves.len();
        for ply in (length / (2 * PLIES_TRIED)..length).step_by(length.div_ceil(PLIES_TRIED).max(1))
        {
            let position = game.position_before(ply);
            let legal = position.legal_moves();
            let other = San::from_move(&position, legal[ply % legal.len()]);
            let given = [Correction::Set(ply, other), Correction::Insert(ply, other)];
            edits.extend(given.map(Edit::Moves));
            edits.extend([Correction::Delete(ply), Correction::End(ply)].map(Edit::Moves));
        }
        let target = self.id.into();
        let mut actions: Vec<Action> =
            edits.into_iter().map(|edit| Action::Edit(target, edit)).collect();
        actions.push(Action::Remove(target));
        if let [_, last] = &self.store.entry(self.id)?.pages[..] {
            actions.push(Action::Split(target, last.clone()));
        }
        for action in actions {
            self.store.act(self.scanner, &action)?;
            self.undo()?;
            if self.state()? != before {
                return Err(format!("undoing {action:?} did not restore the game").into());
            }
            tally.undone += 1;
        }
        Ok(())
    }

    fn correct(&self, label: &Label, tally: &mut Tally) -> Outcome {
        let truth: Vec<San> = label.moves.iter().map(|own| own.san).collect();
        for _ in 0..=truth.len() {
            let old = self.game()?;
            let read = moves(&old);
            let correction = match (0..truth.len()).find(|&at| read.get(at) != Some(&truth[at])) {
                Some(at) => Correction::Set(at, truth[at]),
                None if label.complete != Some(false) && read.len() > truth.len() => {
                    Correction::End(truth.len())
                }
                None => return Ok(()),
            };
            let began = Instant::now();
            self.edit(Edit::Moves(correction))?;
            tally.times.push(began.elapsed());
            for (at, ply) in self.game()?.moves.iter().enumerate().take(truth.len()) {
                let is_sure = |own: &scanmate::Ply| own.status == Status::Sure;
                let was_so = old.moves.iter().any(|own| is_sure(own) && own.places == ply.places);
                if is_sure(ply) && !ply.confirmed && !was_so {
                    tally.made_sure += 1;
                    tally.made_sure_wrongly += usize::from(!is_near(&truth, at, ply.san.san));
                }
            }
        }
        Err("the corrections do not converge".into())
    }
}

/// Whether the label has `san` at `at`, or a whole move from there, as after a row that was missed.
fn is_near(truth: &[San], at: usize, san: San) -> bool {
    [at.saturating_sub(2), at, at + 2].iter().any(|&at| truth.get(at) == Some(&san))
}

fn moves(game: &Game) -> Vec<San> {
    game.moves.iter().map(|ply| ply.san.san).collect()
}

fn measure(scanner: &Scanner, files: &[Input], label: &Label, tally: &mut Tally) -> Outcome {
    let folder = tempfile::tempdir()?;
    let store = Store::open(&folder.path().join("edits.db"))?;
    let mut batch = Batch::new(scanner);
    (batch.kind, batch.one_game, batch.threads) = (Kind::Sheet, true, 1);
    batch.store = Some(&store);
    batch.run(files, |_| Ok(()))?;
    let Some(entry) = store.entries()?.pop() else {
        println!("{}: no game was found, so there is nothing to edit", files[0].name());
        return Ok(());
    };
    let sheet = Sheet { scanner, store, id: entry.id };
    tally.sheets += 1;
    sheet.confirm_each_move(tally)?;
    sheet.undo_each_edit(tally)?;
    // A sheet without the start of its game would have to be typed in whole.
    if sheet.game()?.moves.is_empty() { Ok(()) } else { sheet.correct(label, tally) }
}

fn main() -> Outcome {
    let folders: Vec<String> =
        std::env::args().skip(1).filter(|own| !own.starts_with('-')).collect();
    if folders.is_empty() {
        eprintln!("edits: give folders of labelled scoresheets to run this bench");
        return Ok(());
    }
    let scanner = Scanner::new();
    let mut faults = 0;
    for folder in folders.iter().map(Path::new) {
        let mut tally = Tally::default();
        for line in std::fs::read_to_string(folder.join("labels.jsonl"))?.lines() {
            let label: Label = serde_json::from_str(line)?;
            for copy in &label.copies {
                let files: Vec<Input> =
                    copy.iter().map(|file| Input::path(folder.join(file))).collect();
                if let Err(error) = measure(&scanner, &files, &label, &mut tally) {
                    println!("{}: {error}", copy[0]);
                    tally.faults += 1;
                }
            }
        }
        faults += tally.faults;
        println!("{}", folder.display());
        report(tally);
    }
    if faults > 0 { Err("an edit could not be trusted".into()) } else { Ok(()) }
}

fn report(tally: Tally) {
    let Tally { sheets, confirmed, undone, mut times, made_sure, made_sure_wrongly, faults } =
        tally;
    times.sort();
    let at = |share: usize| {
        times.get(times.len().saturating_sub(1) * share / 100).copied().unwrap_or_default()
    };
    println!(
        "{sheets} sheets: {confirmed} moves confirmed, {undone} edits undone, {faults} faults"
    );
    println!(
        "{:.2} corrections a sheet, stored in {:.0?} (median), {:.0?} (95%), {:.0?} (slowest)",
        times.len() as f64 / sheets as f64,
        at(50),
        at(95),
        at(100)
    );
    println!("they made {made_sure} later plies sure, {made_sure_wrongly} of them wrongly");
}
