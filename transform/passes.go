package transform

// pass is one step that rewrites the kernel. It stands in a file of its name, and testdata/passes shows what it does.
type pass struct {
	name  string
	stage stage
	// run reports whether it may have changed the function, which it must leave tidy.
	run func(*unit) (changed bool)
	// when, if not nil, says which units the pass is for.
	when func(*unit) bool
	// needs is what must hold before the pass runs. If it changes the function, gives holds afterwards and spoils does
	// not. Any change also spoils analysed.
	needs, gives, spoils property
	// again is how many more times the pass may run, for as long as it changes something.
	again int
}

// stage says what a pass runs on. The stages follow each other in this order.
type stage uint8

const (
	// perKernel passes prepare a kernel for its analysis. They run once for a Plan, and know no config.
	perKernel stage = iota
	// beforeMappings passes run once for each version of a variant, on the kernel as it was analysed.
	beforeMappings
	// perMapping passes run for each of the one or two mappings of the config, in each version.
	perMapping
	// afterMappings passes run once for each version, to find what its copies have in common.
	afterMappings
	// perEntry passes run once for each entry that the variant adds to the module.
	perEntry
)

// passes holds every step that rewrites the kernel, in the order in which they run.
var passes = []pass{
	{name: "inline", stage: perKernel, run: inline},
	{name: "ssa", stage: perKernel, run: buildSSA, gives: inSSA | private},
	{name: "mark_approximations", stage: perKernel, run: markApproximations, when: approximates, needs: inSSA | private},
	{name: "specialise", stage: perKernel, run: specialise, needs: inSSA | private},
	{name: "split_carries", stage: perKernel, run: splitCarries, needs: private},
	{name: "drop_variables", stage: perKernel, run: dropVariables, needs: private},

	{name: "assume_dense", stage: beforeMappings, run: assumeDense, when: assumesDense, needs: analysed, spoils: evaluated | simplified},
	{name: "unroll", stage: beforeMappings, run: unroll, when: interleaves, needs: analysed, gives: private, spoils: evaluated | simplified},

	{name: "predicate", stage: perMapping, run: predicate, when: predicates, needs: analysed, gives: private, spoils: evaluated | simplified},
	{name: "lower", stage: perMapping, run: lower, needs: analysed, gives: private, spoils: evaluated | simplified},

	{name: "simplify", stage: afterMappings, run: simplify, needs: inSSA | private, gives: evaluated | simplified},
	{name: "inductions", stage: afterMappings, run: mergeInductions, when: interleaves, needs: private | simplified, spoils: simplified, again: 2},
	{name: "reuse", stage: afterMappings, run: reuseLoads, when: isOptimised, needs: private | simplified, spoils: simplified},
	{name: "spare_memory", stage: afterMappings, run: spareMemory, when: isOptimised, needs: private | simplified, spoils: simplified},
	{name: "vectorise", stage: afterMappings, run: vectorise, when: isOptimised, needs: private | simplified},
	{name: "divide", stage: afterMappings, run: divideByConstants, needs: private | simplified, spoils: simplified},

	{name: "join_versions", stage: perEntry, run: joinVersions, when: hasVersions, needs: private | evaluated, spoils: evaluated | simplified},
	{name: "fix_shared_size", stage: perEntry, run: fixSharedSize, when: sharesOutLocalArguments, needs: private, spoils: evaluated | simplified},
	{name: "repeat", stage: perEntry, run: repeat, when: hasRounds, needs: inSSA | private, spoils: evaluated | simplified},
	{name: "rewrite_launches", stage: perEntry, run: rewriteLaunches, when: hasLaunches, needs: private, spoils: inSSA | evaluated | simplified},
	{name: "loop_launches", stage: perEntry, run: loopLaunches, when: isLoop, needs: private, spoils: inSSA | evaluated | simplified},
	{name: "find_launch", stage: perEntry, run: findLaunch, when: isMerged, needs: private, spoils: evaluated | simplified},
	{name: "hide", stage: perEntry, run: hide, needs: private, spoils: simplified},
	{name: "funnel_loops", stage: perEntry, run: funnelLoops, needs: private, spoils: evaluated | simplified},
	{name: "remove_phis", stage: perEntry, run: removePhis, needs: private, spoils: inSSA | evaluated | simplified},
	{name: "odd_widths", stage: perEntry, run: rewriteOddWidths, needs: private, spoils: simplified},
	{name: "define_guarded", stage: perEntry, run: defineGuarded, needs: private, spoils: inSSA | evaluated | simplified},
	{name: "wait_first", stage: perEntry, run: waitFirst, when: mayWait, needs: private},
	{name: "separate_calls", stage: perEntry, run: separateCalls, needs: private},
}

// passOrder has the reasons for the order of passes that their needs do not show. It changes nothing: a test checks
// the table against it.
var passOrder = []struct{ first, then, because string }{
	{"inline", "ssa", "it works on statements, and ssa must see every id that is read"},
	{"mark_approximations", "specialise", "ptxas does not know the block's size in the original, so that must not look like a constant"},
	{"split_carries", "lower", "a carry chain runs copy by copy, so it must hold nothing that runs once for all copies"},
	{"drop_variables", "lower", "unused shared and local variables would be cloned"},
	{"specialise", "unroll", "trip counts follow from the block's size"},
	{"unroll", "predicate", "no region with a loop is predicated"},
	{"predicate", "lower", "a predicated region needs no serial body"},
	{"lower", "simplify", "the algebra takes the ids to be those of the variant's block"},
	{"lower", "vectorise", "it notes the copies of each access, as those of different copies may pass each other"},
	{"inductions", "reuse", "loads in a loop have one base only once the copies share a pointer"},
	{"reuse", "spare_memory", "a load that is left stands for all the copies that need it"},
	{"spare_memory", "vectorise", "the loads and stores that it brings together may be joined, and it takes no vector apart"},
	{"assume_dense", "unroll", "it starts from the kernel as it was analysed"},
	{"reuse", "vectorise", "a load that repeats an element of a vector is no longer recognised"},
	{"simplify", "divide", "the algebra follows a division, but not the multiplication that replaces it"},
	{"vectorise", "join_versions", "it assumes alignments, which the launch must be tested for"},
	{"join_versions", "fix_shared_size", "every version reads the size"},
	{"join_versions", "repeat", "the tests of the launch must see the grid that the rounds stand for"},
	{"fix_shared_size", "find_launch", "that replaces the reads of the size which are left"},
	{"rewrite_launches", "find_launch", "it finds launches by their places in the analysed graph, and adds reads of the block's size"},
	{"divide", "hide", "earlier passes would take a hidden operand for another value"},
	{"rewrite_launches", "hide", "a child that runs in its parent brings hidden operands along"},
	{"repeat", "funnel_loops", "that must see every loop"},
	{"funnel_loops", "remove_phis", "it ends by putting the function into SSA form"},
	{"remove_phis", "odd_widths", "a phi of 8 bits becomes moves of 8 bits"},
	{"remove_phis", "define_guarded", "it gives a register a second definition"},
	{"loop_launches", "hide", "the stages bring hidden operands along"},
	{"loop_launches", "funnel_loops", "that must see every loop"},
	{"define_guarded", "wait_first", "nothing may be put before the wait, and it splits blocks with no regard to phis"},
	{"rewrite_launches", "separate_calls", "it adds and removes calls"},
}
