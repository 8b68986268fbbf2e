//! Episodes for reinforcement learning. One environment is a batch of one, so both step alike.

use hanoi_puzzle::{Attempt, Guide, Spec, State, Step};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::game::{Triple, triple};
use crate::settings::{self, bad_puzzle};

/// With no more positions than this, each distance is worked out only once.
const MOST_REMEMBERED: u64 = 1 << 21;
const NOT_YET: u32 = u32::MAX;

type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// Each disk's peg from 0, which actions are legal, and the distance or -1.
type Seen<'py> = (Array<'py, i64>, Array<'py, i8>, i128);
type AllSeen<'py> = (Array<'py, i64>, Array<'py, i8>, Bound<'py, PyAny>);
/// An episode, as it is pickled: its position, last move, steps, next seed, and whether it is over.
type Saved = (String, Option<Triple>, u64, u64, bool);

#[derive(Clone)]
struct Episode {
    state: State,
    /// Each disk's peg from 0.
    pegs: Vec<u8>,
    remaining: Option<u128>,
    steps: u64,
    /// Of the next random start.
    seed: u64,
    is_over: bool,
}

struct Rules {
    guide: Guide,
    spec: Spec,
    actions: Vec<Attempt>,
    random_start: bool,
    is_sparse: bool,
    max_steps: Option<u64>,
    /// By position. Empty where there are too many, or where the last move matters too.
    distances: Vec<u32>,
}

impl Rules {
    fn measure(&mut self, episode: &mut Episode) {
        let pegs = usize::from(self.guide.puzzle().pegs());
        let index = episode
            .pegs
            .iter()
            .fold(0_usize, |index, peg| index.wrapping_mul(pegs).wrapping_add((*peg).into()));
        episode.remaining = match self.distances.get_mut(index) {
            Some(known) if *known != NOT_YET => Some((*known).into()),
            slot => {
                let remaining = self.guide.remaining(&episode.state).moves();
                slot.into_iter().zip(remaining).for_each(|(slot, moves)| *slot = moves as u32);
                remaining
            }
        };
    }

    fn episode_at(&mut self, state: State, seed: u64) -> Episode {
        let pegs = state.position.pegs_of_disks().map(|peg| peg.index() as u8).collect();
        let mut episode = Episode { state, pegs, remaining: None, steps: 0, seed, is_over: false };
        self.measure(&mut episode);
        episode
    }

    fn start(&mut self, seed: u64) -> PyResult<Episode> {
        let puzzle = match self.random_start {
            true => {
                Spec { scramble: Some(seed), ..self.spec.clone() }.resolve().map_err(bad_puzzle)?
            }
            false => *self.guide.puzzle(),
        };
        // A stride far from 1 keeps apart the starts of environments whose seeds are neighbours.
        Ok(self.episode_at(puzzle.start_state(), seed.wrapping_add(1 << 32 | 1)))
    }

    fn attempt(&self, action: i64) -> PyResult<Attempt> {
        let attempt = usize::try_from(action).ok().and_then(|action| self.actions.get(action));
        attempt.copied().ok_or_else(|| {
            PyValueError::new_err(format!(
                "there is no action {action}: they run from 0 to {}",
                self.actions.len() - 1
            ))
        })
    }

    /// The reward, and whether the episode has terminated or is truncated. An illegal move changes nothing.
    fn step(&mut self, episode: &mut Episode, attempt: Attempt) -> (f64, bool, bool) {
        let before = episode.remaining;
        if let Ok(played) = self.guide.puzzle().play(&mut episode.state, attempt) {
            episode.pegs[usize::from(played.disk.number() - 1)] = played.to.index() as u8;
            self.measure(episode);
        }
        episode.steps += 1;
        let is_solved = episode.remaining == Some(0);
        // On three pegs every distance is known, so none means a dead end.
        let terminated =
            is_solved || episode.remaining.is_none() && self.guide.puzzle().pegs() == 3;
        let truncated = !terminated && self.max_steps.is_some_and(|most| episode.steps >= most);
        episode.is_over = terminated || truncated;
        let reward = match before.zip(episode.remaining) {
            _ if self.is_sparse => f64::from(u8::from(is_solved && before != Some(0))),
            Some((before, after)) => (before as i128 - after as i128) as f64,
            None => -1.0,
        };
        (reward, terminated, truncated)
    }

    fn mask(&self, episode: &Episode) -> impl Iterator<Item = i8> {
        self.actions
            .iter()
            .map(|attempt| self.guide.puzzle().judge(&episode.state, *attempt).is_ok().into())
    }
}

#[pyclass]
pub struct Environments {
    rules: Rules,
    episodes: Vec<Episode>,
}

fn distance(episode: &Episode) -> i128 {
    episode.remaining.map_or(-1, |moves| moves as i128)
}

#[pymethods]
impl Environments {
    #[new]
    fn new(
        py: Python,
        settings: &str,
        count: usize,
        random_start: bool,
        is_sparse: bool,
    ) -> PyResult<Self> {
        let mut spec = settings::parse(settings)?.spec().map_err(bad_puzzle)?;
        let puzzle = spec.resolve().map_err(bad_puzzle)?;
        if puzzle.start() == puzzle.goal() {
            return Err(bad_puzzle("the start is the goal, so there is nothing to learn"));
        }
        if random_start && (spec.start.is_some() || spec.from.is_some() || spec.scramble.is_some())
        {
            return Err(bad_puzzle("give either random_start or a start, not both"));
        }
        (spec.to, spec.goal) = (None, Some(*puzzle.goal()));
        if !is_sparse {
            // Only a puzzle that can be scrambled has every distance known.
            Spec { scramble: Some(0), start: None, from: None, ..spec.clone() }
                .resolve()
                .map_err(|_| bad_puzzle("this puzzle is too large for a reward by distance"))?;
        }
        let positions = u64::from(puzzle.pegs()).checked_pow(puzzle.disks().into());
        let remembered = positions
            .filter(|count| *count <= MOST_REMEMBERED && puzzle.allow_reverse())
            .unwrap_or(0);
        let mut rules = Rules {
            guide: settings::guide_to(py, puzzle)?,
            spec,
            actions: (0..)
                .map_while(|action| Step::from_action(action, puzzle.pegs()))
                .map(Into::into)
                .collect(),
            random_start,
            is_sparse,
            max_steps: None,
            distances: vec![NOT_YET; remembered as usize],
        };
        Ok(Self { episodes: vec![rules.start(0)?; count.max(1)], rules })
    }

    /// The number of disks and of pegs, and the fewest moves from the puzzle's own start.
    fn size(&self) -> (usize, usize, Option<u128>) {
        let (puzzle, optimal) = (self.rules.guide.puzzle(), self.rules.guide.optimal());
        (puzzle.disks().into(), puzzle.pegs().into(), optimal.moves())
    }

    fn limit_steps(&mut self, most: Option<u64>) {
        self.rules.max_steps = most;
    }

    /// Without a seed, the next start follows from the last one's.
    fn reset(&mut self, at: usize, seed: Option<u64>) -> PyResult<()> {
        let episode = self
            .episodes
            .get_mut(at)
            .ok_or_else(|| PyValueError::new_err("there is no such environment"))?;
        *episode = self.rules.start(seed.unwrap_or(episode.seed))?;
        Ok(())
    }

    fn observe_first<'py>(&self, py: Python<'py>) -> Seen<'py> {
        let episode = &self.episodes[0];
        let (pegs, mask): (Vec<i64>, Vec<i8>) = (
            episode.pegs.iter().map(|peg| (*peg).into()).collect(),
            self.rules.mask(episode).collect(),
        );
        (PyArray1::from_slice(py, &pegs), PyArray1::from_slice(py, &mask), distance(episode))
    }

    fn step_first<'py>(
        &mut self,
        py: Python<'py>,
        action: i64,
    ) -> PyResult<((f64, bool, bool), Seen<'py>)> {
        let attempt = self.rules.attempt(action)?;
        Ok((self.rules.step(&mut self.episodes[0], attempt), self.observe_first(py)))
    }

    /// Flat arrays. The distances are a list if they can pass 64 bits.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<AllSeen<'py>> {
        let count = self.episodes.len();
        let (mut pegs, mut masks) = (
            Vec::with_capacity(count * self.episodes[0].pegs.len()),
            Vec::with_capacity(count * self.rules.actions.len()),
        );
        for episode in &self.episodes {
            pegs.extend(episode.pegs.iter().map(|peg| i64::from(*peg)));
            masks.extend(self.rules.mask(episode));
        }
        let distances = self.episodes.iter().map(distance);
        let distances = match distances.clone().map(i64::try_from).collect::<Result<Vec<_>, _>>() {
            Ok(small) => small.into_pyarray(py).into_any(),
            Err(_) => distances.collect::<Vec<_>>().into_pyobject(py)?,
        };
        Ok((pegs.into_pyarray(py), masks.into_pyarray(py), distances))
    }

    /// An episode that ended at the last step starts anew, and ignores its action.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<(Array<'py, f64>, Array<'py, bool>, Array<'py, bool>)> {
        let attempts: Vec<Attempt> = actions
            .as_array()
            .iter()
            .map(|action| self.rules.attempt(*action))
            .collect::<PyResult<_>>()?;
        if attempts.len() != self.episodes.len() {
            return Err(PyValueError::new_err(format!(
                "there are {} environments, and {} actions",
                self.episodes.len(),
                attempts.len()
            )));
        }
        let Self { rules, episodes } = self;
        let step = |(episode, attempt): (&mut Episode, Attempt)| match episode.is_over {
            true => rules.start(episode.seed).map(|new| (*episode = new, (0.0, false, false)).1),
            false => Ok(rules.step(episode, attempt)),
        };
        let (rewards, terminated, truncated): (Vec<_>, Vec<_>, Vec<_>) =
            py.detach(|| episodes.iter_mut().zip(attempts).map(step).collect::<PyResult<_>>())?;
        Ok((rewards.into_pyarray(py), terminated.into_pyarray(py), truncated.into_pyarray(py)))
    }

    fn save(&self) -> Vec<Saved> {
        let saved = |Episode { state, steps, seed, is_over, .. }: &Episode| {
            (state.position.to_string(), state.last_move.map(triple), *steps, *seed, *is_over)
        };
        self.episodes.iter().map(saved).collect()
    }

    fn restore(&mut self, saved: Vec<Saved>) -> PyResult<()> {
        for (episode, (position, last_move, steps, seed, is_over)) in
            self.episodes.iter_mut().zip(saved)
        {
            let last_move = last_move.map(|(_, from, to)| Attempt::between(from.into(), to.into()));
            let start = Some(position.parse().map_err(bad_puzzle)?);
            let spec =
                Spec { start, last_move, from: None, scramble: None, ..self.rules.spec.clone() };
            *episode = Episode {
                steps,
                is_over,
                ..self.rules.episode_at(spec.resolve().map_err(bad_puzzle)?.start_state(), seed)
            };
        }
        Ok(())
    }
}
