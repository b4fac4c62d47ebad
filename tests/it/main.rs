//! Every integration test, in one binary so that it links once.

mod architecture;
mod arguments;
mod brief;
mod commit;
mod ctl;
mod desk;
mod documents;
mod files;
mod http;
mod ledgers;
mod model;
mod process;
mod recovery;
mod stdio;
mod story;
