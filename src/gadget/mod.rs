//! Checking a construction of your own, in every position that play can reach.
//!
//! A gadget is a level's file with a `[gadget]` table, which `docs/gadgets.md` describes.
//!
//! ```
//! use match3_lab::Limits;
//! use match3_lab::gadget::Gadget;
//!
//! let gadget: Gadget = r#"
//!     board = "1 2 1 1"
//!     gadget.swaps.fire = "0,0 right"
//!     gadget.expect = [{ after = ["fire"], score = 2 }]
//! "#
//! .parse()?;
//! let fault = gadget.check(&Limits::default())?.fault.unwrap();
//! assert_eq!(fault.to_string(), "the score is 1, but expectation 1 is 2, as these swaps show: 0,0 0,1");
//! # Ok::<(), match3_lab::Error>(())
//! ```

mod definition;
mod explore;
mod file;
mod motion;

pub use definition::Gadget;
pub use explore::Exploration;
