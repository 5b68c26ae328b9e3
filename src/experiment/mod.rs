//! The harness that every experiment binary runs on.
//!
//! An [`Experiment`] names its [`Parameter`]s, the columns that a [`Trial`] records, the
//! [`Statistic`]s that sum them up and the [`Plot`]s that show those. The harness supplies the
//! command line, seeds, threads, shards, resuming, and the files.
//!
//! ```no_run
//! use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic};
//!
//! fn main() -> std::process::ExitCode {
//!     Experiment::new("triples", "How often are three random candies alike?")
//!         .parameter(Parameter::whole("colours", "Colours", 1..=100).default("2..8"))
//!         .trials(10_000, 100)
//!         .columns(&["alike"])
//!         .statistic(Statistic::share("alike_share", "alike"))
//!         .plot(Plot::new("Three alike").x("colours", "Colours").y("alike_share", "Share"))
//!         .run(|trial| {
//!             let (colours, mut rng) = (trial.get("colours")?, trial.seed().rng());
//!             let [a, b, c] = [(); 3].map(|()| rng.below(colours));
//!             trial.record([("alike", (a == b && b == c).into())])
//!         })
//! }
//! ```

mod axis;
mod bounds;
mod chart;
mod definition;
mod design;
mod differences;
mod estimate;
mod flags;
mod folder;
mod input;
mod manifest;
mod merge;
mod nearest;
mod panel;
mod parameter;
mod playtest;
mod plot;
mod prefix;
mod rows;
mod run;
mod shard;
mod statistic;
mod summary;
mod trial;
mod value;

pub use definition::Experiment;
pub(crate) use merge::{Existing, merge};
pub use parameter::Parameter;
pub use plot::Plot;
pub use statistic::Statistic;
pub use trial::Trial;
pub use value::Value;
