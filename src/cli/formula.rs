//! `match3 formula`

use std::io::Write;
use std::path::PathBuf;

use crate::sat::Formula;
use crate::{Error, Result, Seed, files};

/// Generate a formula, as DIMACS CNF
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 formula random --variables 20 --seed 1 -o random.cnf")]
pub(super) struct Command {
    #[command(subcommand)]
    family: Family,
    /// Write the formula to this file [default: standard output]
    #[arg(short, long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Family {
    /// Uniform random k-SAT
    #[command(after_help = "Example:\n  match3 formula random --variables 20 --ratio 4.26")]
    Random(Shape),
    /// Random k-SAT that a hidden assignment satisfies; a comment gives that assignment
    #[command(after_help = "Example:\n  match3 formula planted --variables 20 --clauses 120")]
    Planted(Shape),
    /// Each pigeon needs a hole of its own: unsatisfiable if the holes are too few
    #[command(after_help = "Example:\n  match3 formula pigeonhole --holes 3")]
    Pigeonhole {
        /// The number of holes
        #[arg(long, value_name = "N")]
        holes: usize,
        /// The number of pigeons [default: one more than the holes]
        #[arg(long, value_name = "N")]
        pigeons: Option<usize>,
    },
}

#[derive(clap::Args)]
struct Shape {
    /// The number of variables
    #[arg(short = 'n', long, value_name = "N")]
    variables: usize,
    /// The number of clauses
    #[arg(short = 'm', long, value_name = "M", conflicts_with = "ratio")]
    clauses: Option<usize>,
    /// Clauses for each variable; random 3-SAT is hardest near the default
    #[arg(long, value_name = "R", default_value_t = 4.26)]
    ratio: f64,
    /// Literals in each clause
    #[arg(short = 'k', long, value_name = "K", default_value_t = 3)]
    width: usize,
    /// The seed
    #[arg(long, value_name = "N", default_value_t)]
    seed: Seed,
}

impl Shape {
    /// The number of clauses, and the flags that give the same formula again.
    fn resolve(&self) -> Result<(usize, String)> {
        let Self { variables, ratio, width, seed, .. } = self;
        if !(0.0..f64::INFINITY).contains(ratio) {
            return Err(Error::input(format!("--ratio must be a number from 0 up, not {ratio}")));
        }
        let clauses = self.clauses.unwrap_or((ratio * *variables as f64).round() as usize);
        let flags =
            format!("--variables {variables} --clauses {clauses} --width {width} --seed {seed}");
        Ok((clauses, flags))
    }
}

impl Command {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let (formula, origin) = match self.family {
            Family::Random(shape) => {
                let (clauses, flags) = shape.resolve()?;
                let formula = Formula::random(shape.variables, clauses, shape.width, shape.seed)?;
                (formula, format!("random {flags}"))
            }
            Family::Planted(shape) => {
                let (clauses, flags) = shape.resolve()?;
                let (formula, model) =
                    Formula::planted(shape.variables, clauses, shape.width, shape.seed)?;
                (formula, format!("planted {flags}\nc planted model: {model}"))
            }
            Family::Pigeonhole { holes, pigeons } => {
                let pigeons = pigeons.unwrap_or(holes.saturating_add(1));
                let formula = Formula::pigeonhole(pigeons, holes)?;
                (formula, format!("pigeonhole --pigeons {pigeons} --holes {holes}"))
            }
        };
        let print = |out: &mut dyn Write| Ok(write!(out, "c match3 formula {origin}\n{formula}")?);
        match self.output {
            Some(path) => files::write(&path, print),
            None => print(out),
        }
    }
}
