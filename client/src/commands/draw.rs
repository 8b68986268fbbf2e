//! `draw`.

use std::path::Path;

use hanoi_client::remote::{Remote, SolutionStream};
use hanoi_proto::v1::stream_solution_request::Source;
use hanoi_puzzle::text::{counted, escape};
use hanoi_puzzle::trace::{CallTree, MOST_TREE_MOVES, Steps};
use hanoi_puzzle::{Algorithm, Move, Puzzle, Step};

use crate::args::Draw;
use crate::describe;
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::picture::{self, MOST_ANIMATED_MOVES, MOST_GRAPH_DISKS, Routes};
use crate::recording::Recording;

const OTHER_PICTURES: [&str; 6] = ["gif", "jpeg", "jpg", "pdf", "png", "webp"];

pub async fn run(remote: &Remote, args: Draw, out: &mut Output) -> Result<()> {
    if out.json {
        return Err(Failure::usage("draw writes SVG; leave out --json"));
    }
    let ending = args.output.as_deref().and_then(Path::extension).unwrap_or_default();
    if OTHER_PICTURES.iter().any(|other| ending.eq_ignore_ascii_case(other)) {
        return Err(Failure::usage("draw writes SVG; end the file's name with .svg"));
    }
    let svg = match &args.source.session {
        // Its position is enough, however long its history.
        Some(id) if !args.animate && !args.graph => {
            let snapshot = remote.get(id).await?;
            let title = title(Some(&describe::session_name(&snapshot.session)), &snapshot.puzzle);
            picture::board(&[title, describe::standing(&snapshot.session)], &snapshot.position)
        }
        _ if args.tree => tree(&args)?,
        _ => draw(remote, &args).await?,
    };
    match args.output.filter(|path| path.as_os_str() != "-") {
        None => out.bytes(svg.as_bytes()),
        Some(path) => std::fs::write(&path, svg).map_err(|error| {
            Failure::usage(format_args!(
                "cannot write {}: {error}",
                escape(&path.to_string_lossy())
            ))
        }),
    }
}

async fn draw(remote: &Remote, args: &Draw) -> Result<String> {
    let recording = Recording::load(remote, &args.source).await?;
    let recording = recording.as_ref();
    recording.and_then(|one| one.trouble.clone()).map_or(Ok(()), Err)?;
    let puzzle = match recording {
        Some(recording) => recording.puzzle,
        None => args.source.puzzle.resolve().map_err(Failure::usage)?,
    };
    let is_piped = args.source.file.as_deref() == Some(Path::new("-"));
    let name = recording.filter(|_| !is_piped).map(|one| one.name.as_str());
    let mut heading = vec![title(name, &puzzle)];
    heading.extend(recording.map(|one| describe::sentence(&describe::outcome(&one.judged))));
    let played = recording.map(|one| one.moves.as_slice());
    if let Some(played) = played.filter(|_| args.animate) {
        check_animation(played.len() as u128)?;
    }

    if args.graph {
        check_graph(&puzzle)?;
        let shortest = shortest(remote, &puzzle, args.animate && played.is_none()).await?;
        let routes = Routes { played, shortest: &shortest };
        return Ok(picture::graph(&heading, &puzzle, &routes, args.animate));
    }
    Ok(match (args.animate, played) {
        (false, _) => picture::board(&heading, &recording.map_or(*puzzle.start(), Recording::end)),
        (true, Some(played)) => picture::animation(&heading, puzzle.start(), played),
        (true, None) => {
            picture::animation(&heading, puzzle.start(), &shortest(remote, &puzzle, true).await?)
        }
    })
}

/// The solver runs in this process, as it does for `explain`.
fn tree(args: &Draw) -> Result<String> {
    let puzzle = args.source.puzzle.resolve().map_err(Failure::usage)?;
    let algorithm = args.algorithm.unwrap_or(Algorithm::Recursive);
    let tree =
        CallTree::of(Steps::new(algorithm, &puzzle).map_err(Failure::usage)?).ok_or_else(|| {
            Failure::usage(format_args!(
                "--tree draws at most {MOST_TREE_MOVES} moves: 8 disks, or 5 under adjacent rules"
            ))
        })?;
    Ok(picture::tree(&[title(Some(algorithm.name()), &puzzle)], &tree))
}

fn title(name: Option<&str>, puzzle: &Puzzle) -> String {
    let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
    format!("{name}{}, goal {}", describe::puzzle(puzzle), describe::goal(puzzle))
}

async fn shortest(remote: &Remote, puzzle: &Puzzle, is_animated: bool) -> Result<Vec<Move>> {
    let source = Source::Puzzle(puzzle.into());
    let mut solution = SolutionStream::open(remote, source, Algorithm::Auto, 0, None).await?;
    if is_animated {
        check_animation(solution.left())?;
    }
    let (mut position, mut moves) = (solution.position, Vec::new());
    while let Some(bytes) = solution.next().await? {
        for byte in bytes {
            let played = Step::from_byte(byte).and_then(|step| position.replay(step));
            moves.push(played.ok_or_else(Failure::bad_reply)?);
        }
    }
    Ok(moves)
}

fn check_animation(moves: u128) -> Result<()> {
    if moves <= u128::from(MOST_ANIMATED_MOVES) {
        return Ok(());
    }
    Err(Failure::usage(format_args!(
        "--animate plays at most {MOST_ANIMATED_MOVES} moves, and there are {moves}"
    )))
}

fn check_graph(puzzle: &Puzzle) -> Result<()> {
    if puzzle.pegs() == 3 && puzzle.disks() <= MOST_GRAPH_DISKS {
        return Ok(());
    }
    Err(Failure::usage(format_args!(
        "--graph draws at most {MOST_GRAPH_DISKS} disks on 3 pegs, and this puzzle has {} on {}",
        counted(puzzle.disks(), "disk"),
        puzzle.pegs()
    )))
}
