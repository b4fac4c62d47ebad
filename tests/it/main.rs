//! Every integration test, in one binary so that it links once.

mod architecture;
mod arguments;
mod backup;
mod brief;
mod cases;
mod commit;
mod connect;
mod ctl;
mod desk;
mod documents;
mod files;
mod http;
mod isolation;
mod ledgers;
mod manual;
mod model;
mod plagiarism;
mod process;
mod recovery;
mod review;
mod service;
mod stdio;
mod story;
mod tenants;
