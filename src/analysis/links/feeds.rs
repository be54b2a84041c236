//! Follows an expression's references through variables, outputs and locals to the resources that feed it.

use super::{BlockId, Blocks};
use crate::plan::config::{ModuleId, Reference};
use crate::plan::{Config, Text};
use rustc_hash::FxHashSet;

/// A resource block whose value reaches an expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Feed {
    pub block: BlockId,
    pub key: Option<Text>,
    pub attribute: Option<Text>,
    /// How many of the outermost module instances the feed and its user must share.
    pub shared_depth: usize,
    /// The literal keys of modules on the way down, each with its depth.
    pub module_keys: Vec<(usize, Text)>,
}

#[derive(Debug, Default)]
pub struct Feeds {
    pub found: Vec<Feed>,
    /// The expression uses `count.index` or `each`, so an instance probably picks the source with its own key.
    pub by_own_key: bool,
    /// It passes through a local that the input does not show.
    pub hidden: bool,
}

/// Where the search has got to, and what the way there says about the instances meant.
#[derive(Clone)]
struct Place<'a> {
    module: ModuleId,
    shared_depth: usize,
    module_keys: Vec<(usize, Text)>,
    /// What `each.value` stands for here.
    repeat: &'a [Reference],
}

struct Search<'a> {
    config: &'a Config,
    blocks: &'a Blocks,
    pending: Vec<(Place<'a>, &'a [Reference])>,
    feeds: Feeds,
}

impl Feeds {
    /// `repeat` is the `for_each` of the block that the references are in.
    pub fn new(
        config: &Config,
        blocks: &Blocks,
        module: ModuleId,
        references: &[Reference],
        repeat: &[Reference],
    ) -> Self {
        let start = Place { module, shared_depth: config.depth(module), module_keys: Vec::new(), repeat };
        let mut search = Search { config, blocks, pending: vec![(start, references)], feeds: Self::default() };
        let mut seen = FxHashSet::default();
        while let Some((place, references)) = search.pending.pop() {
            for reference in references {
                if seen.insert((place.module, reference, place.module_keys.clone())) {
                    search.follow(&place, reference);
                }
            }
        }
        search.feeds
    }
}

impl Feed {
    /// Every resource inside a module, as `depends_on` means it.
    pub fn all_in(config: &Config, blocks: &Blocks, module: ModuleId, shared_depth: usize) -> Vec<Self> {
        let mut feeds = Vec::new();
        let mut pending = vec![module];
        while let Some(inside) = pending.pop() {
            pending.extend(&config.modules[inside].children);
            let names = config.modules[inside].body.resources.keys();
            for block in names.filter_map(|name| blocks.named(&config.qualified(inside, name))) {
                feeds.push(Self { block, key: None, attribute: None, shared_depth, module_keys: Vec::new() });
            }
        }
        feeds
    }
}

impl<'a> Search<'a> {
    fn follow(&mut self, place: &Place<'a>, reference: &Reference) {
        match reference {
            Reference::Resource { name, key, attribute } => {
                if let Some(block) = self.blocks.named(&self.config.qualified(place.module, name)) {
                    self.feeds.found.push(Feed {
                        block,
                        key: key.clone(),
                        attribute: attribute.clone(),
                        shared_depth: place.shared_depth,
                        module_keys: place.module_keys.clone(),
                    });
                }
            }
            Reference::Variable(name) => self.up_to_argument(place, name),
            Reference::Module { name, key, output } => self.down_to_outputs(place, name, key.as_ref(), output.as_ref()),
            Reference::Local(name) => match self.config.modules[place.module].body.locals.get(name) {
                Some(references) => self.pending.push((place.clone(), references)),
                None => self.feeds.hidden = true,
            },
            Reference::EachValue => {
                self.feeds.by_own_key = true;
                self.pending.push((place.clone(), place.repeat));
            }
            Reference::OwnKey => self.feeds.by_own_key = true,
        }
    }

    /// A variable has the value that the module's caller gives it.
    fn up_to_argument(&mut self, place: &Place<'a>, variable: &str) {
        let module = &self.config.modules[place.module];
        let (Some(parent), Some(argument)) = (module.parent, module.call.argument(variable)) else { return };
        let depth = self.config.depth(parent);
        let outside = Place {
            module: parent,
            shared_depth: place.shared_depth.min(depth),
            module_keys: place.module_keys.iter().filter(|(at, _)| *at < depth).cloned().collect(),
            repeat: &module.call.repeat,
        };
        self.pending.push((outside, argument));
    }

    /// A reference to a module means one of its outputs, or all of them.
    fn down_to_outputs(&mut self, place: &Place<'a>, name: &str, key: Option<&Text>, output: Option<&Text>) {
        let Some(child) = self.config.child(place.module, name) else { return };
        let mut inside = Place { module: child, repeat: &[], ..place.clone() };
        if let Some(key) = key {
            inside.module_keys.push((self.config.depth(place.module), key.clone()));
        }
        for (name, block) in &self.config.modules[child].body.outputs {
            if output.is_none_or(|output| output == name)
                && let Some(value) = block.argument("value")
            {
                self.pending.push((inside.clone(), value));
            }
        }
    }
}
