// The instruction set. The parser, the translator's list of handlers and docs/ptx.md all come from
// this file. Define the macros that you need before including it.
//
// OPERATION(Name, effect, forms...) is what the handler translateName does. A Pure operation only
// computes its results. A form is {words, operands}.
//
//   words     Groups, of which a mnemonic takes one word each. The first is the opcode. Types come
//             in the order given, and other words in any.
//               a|b       either word          a?        optional          $name     a SET
//               #         a number
//   operands  T U V       the mnemonic's first, second and third type; 2T is twice as wide as T
//             u32, pred   that type            any       whatever type it has
//             =T          a result             =T|pred   and perhaps a second one, as in d|p
//             ~T          the register may be wider      T?        optional
//             {T}         as many as .v2, .v4 or .v8 says; {any} and {T...} have any length
//             T*          or its parts, in braces        T.part    may select bytes or halves
//             []          an address           [...]     a handle and coordinates
//             const       an integer constant            label, labels, call

#ifndef SET
#define SET(name, words)
#endif
#ifndef SECTION
#define SECTION(title)
#endif
#ifndef OPERATION
#define OPERATION(name, effect, ...)
#endif
#ifndef REFUSED
#define REFUSED(prefix, feature)
#endif
#ifndef SPECIAL_REGISTER
#define SPECIAL_REGISTER(name, spelling, type)
#endif
#ifndef SYSTEM_CALL
#define SYSTEM_CALL(name, symbol, parameterCount)
#endif

SET("bits",     "b16|b32|b64")
SET("signed",   "s16|s32|s64")
SET("int",      "u16|u32|u64|$signed")
SET("word",     "u32|s32")
SET("long",     "$word|u64|s64")
SET("anyint",   "u8|s8|$int")
SET("half",     "f16|f16x2")
SET("brain",    "bf16|bf16x2")
SET("fp8",      "e4m3x2|e5m2x2")
SET("anyfloat", "f16|bf16|f32|f64")
SET("value",    "$bits|$int|f32|f64")
SET("data",     "b8|u8|s8|$value|b128")
SET("round",    "rn|rz|rm|rp")
SET("whole",    "rni|rzi|rmi|rpi")
SET("order",    "eq|ne|lt|le|gt|ge")
SET("compare",  "$order|lo|ls|hi|hs")
SET("fcompare", "$order|equ|neu|ltu|leu|gtu|geu|num|nan")
SET("logic",    "and|or|xor")
SET("shared",   "shared|shared::cta|shared::cluster")
SET("space",    "global|const|local|$shared|param|param::entry|param::func")
SET("scope",    "cta|cluster|gpu|sys")
SET("memorder", "relaxed|acquire|release|acq_rel")
SET("L1",       "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate")
SET("L2",       "L2::evict_normal|L2::evict_unchanged|L2::evict_first|L2::evict_last")
SET("prefetch", "L2::64B|L2::128B|L2::256B")
SET("hint",     "L2::cache_hint")
SET("complete", "mbarrier::complete_tx::bytes")
SET("reduce",   "add|min|max|inc|dec|$logic")
SET("surface",  "1d|2d|3d|a1d|a2d")
SET("geometry", "$surface|cube|acube")
SET("boundary", "trap|clamp|zero")
SET("sparse",   "sp|sp::ordered_metadata")
SET("depth16",  "m16n16k16|m32n8k16|m8n32k16")
SET("rank",     "1d|2d|3d|4d|5d")
SET("image",    "3d|4d|5d")

SECTION("Integer arithmetic")
OPERATION(IntegerAdd, Pure,
  {"add|sub $int|u16x2|s16x2",                 "=T, T, T"},
  {"add|sub sat s32",                          "=T, T, T"})
OPERATION(IntegerMultiply, Pure,
  {"mul lo|hi $int",                           "=T, T, T"},
  {"mul wide u16|s16|$word",                   "=2T, T, T"},
  {"mul24 lo|hi $word",                        "=T, T, T"},
  {"mad lo|hi $int",                           "=T, T, T, T"},
  {"mad wide u16|s16|$word",                   "=2T, T, T, 2T"},
  {"mad24 lo|hi $word",                        "=T, T, T, T"},
  {"mad|mad24 hi sat s32",                     "=T, T, T, T"})
OPERATION(AddWithCarry, Pure,
  {"add|sub cc $long",                         "=T, T, T"},
  {"addc|subc cc? $long",                      "=T, T, T"},
  {"mad lo|hi cc $long",                       "=T, T, T, T"},
  {"madc lo|hi cc? $long",                     "=T, T, T, T"})
OPERATION(IntegerDivide, Pure,
  {"div|rem $int",                             "=T, T, T"})
OPERATION(IntegerSign, Pure,
  {"abs|neg $signed",                          "=T, T"})
OPERATION(IntegerExtreme, Pure,
  {"min|max $int|u16x2|s16x2",                 "=T, T, T"},
  {"min|max relu s32|s16x2",                   "=T, T, T"})
OPERATION(SumOfDifference, Pure,
  {"sad $int",                                 "=T, T, T, T"})
OPERATION(DotProduct, Pure,
  {"dp4a $word $word",                         "=u32, T, U, u32"},
  {"dp2a lo|hi $word $word",                   "=u32, T, U, u32"})

SECTION("Bits")
OPERATION(Logic, Pure,
  {"$logic pred|$bits",                        "=T, T, T"},
  {"not pred|$bits",                           "=T, T"},
  {"cnot $bits",                               "=T, T"})
OPERATION(LogicTable, Pure,
  {"lop3 b32",                                 "=T, T, T, T, const"},
  {"lop3 and|or b32",                          "=T|pred, T, T, T, const, pred"})
OPERATION(Shift, Pure,
  {"shl $bits",                                "=T, T, u32"},
  {"shr $bits|$int",                           "=T, T, u32"})
OPERATION(FunnelShift, Pure,
  {"shf l|r clamp|wrap b32",                   "=T, T, T, u32"})
OPERATION(CountBits, Pure,
  {"popc|clz b32|b64",                         "=u32, T"})
OPERATION(FindHighestBit, Pure,
  {"bfind shiftamt? $long",                    "=u32, T"})
OPERATION(FindNthBit, Pure,
  {"fns b32",                                  "=T, T, u32, s32"})
OPERATION(ReverseBits, Pure,
  {"brev b32|b64",                             "=T, T"})
OPERATION(ExtractField, Pure,
  {"bfe $long",                                "=T, T, u32, u32"})
OPERATION(InsertField, Pure,
  {"bfi b32|b64",                              "=T, T, T, u32, u32"})
OPERATION(FieldMask, Pure,
  {"bmsk clamp|wrap b32",                      "=T, T, T"})
OPERATION(ExtendField, Pure,
  {"szext clamp|wrap $word",                   "=T, T, u32"})
OPERATION(PermuteBytes, Pure,
  {"prmt f4e|b4e|rc8|ecl|ecr|rc16? b32",       "=T, T, T, T"})

SECTION("Video")
OPERATION(Video, Pure,
  {"vadd|vsub|vabsdiff|vmin|vmax $word $word $word sat? add|min|max?", "=T.part, U.part, V.part, T?"},
  {"vshl|vshr $word $word u32 sat? clamp|wrap add|min|max?",           "=T.part, U.part, V.part, T?"},
  {"vset $word $word $order add|min|max?",                             "=u32.part, T.part, U.part, u32?"})
OPERATION(VideoMultiplyAdd, Pure,
  {"vmad $word $word $word po? sat? shr7|shr15?",                      "=T, U.part, V.part, T.part"})
OPERATION(PackedVideo, Pure,
  {"vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2 $word $word $word sat|add?", "=T.part, U.part, V.part, T"},
  {"vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4 $word $word $word sat|add?", "=T.part, U.part, V.part, T"},
  {"vset2|vset4 $word $word $order add?",                              "=u32.part, T.part, U.part, u32"})

SECTION("Floating point")
OPERATION(FloatAdd, Pure,
  {"add|sub $round? ftz? sat? f32",            "=T, T, T"},
  {"add|sub $round? f64",                      "=T, T, T"},
  {"add|sub rn? ftz? sat? $half",              "=T, T, T"},
  {"add|sub rn? $brain",                       "=T, T, T"})
OPERATION(FloatMultiply, Pure,
  {"mul $round? ftz? sat? f32",                "=T, T, T"},
  {"mul $round? f64",                          "=T, T, T"},
  {"mul rn? ftz? sat? $half",                  "=T, T, T"},
  {"mul rn? $brain",                           "=T, T, T"})
OPERATION(FusedMultiplyAdd, Pure,
  {"fma|mad $round ftz? sat? f32",             "=T, T, T, T"},
  {"fma|mad $round f64",                       "=T, T, T, T"},
  {"fma rn ftz|oob? sat|relu? $half",          "=T, T, T, T"},
  {"fma $round oob? relu? $brain",             "=T, T, T, T"})
OPERATION(FloatDivide, Pure,
  {"div $round|approx|full ftz? f32",          "=T, T, T"},
  {"div $round f64",                           "=T, T, T"},
  {"rcp $round|approx ftz? f32|f64",           "=T, T"})
OPERATION(SquareRoot, Pure,
  {"sqrt $round|approx ftz? f32",              "=T, T"},
  {"sqrt $round f64",                          "=T, T"},
  {"rsqrt approx ftz? f32|f64",                "=T, T"})
OPERATION(Transcendental, Pure,
  {"sin|cos|lg2|ex2 approx ftz? f32",          "=T, T"},
  {"ex2 approx $half",                         "=T, T"},
  {"ex2 approx ftz $brain",                    "=T, T"},
  {"tanh approx f32|$half|$brain",             "=T, T"})
OPERATION(FloatSign, Pure,
  {"abs|neg ftz? f32|$half",                   "=T, T"},
  {"abs|neg f64|$brain",                       "=T, T"})
OPERATION(CopySign, Pure,
  {"copysign f32|f64",                         "=T, T, T"})
OPERATION(FloatExtreme, Pure,
  {"min|max ftz? NaN? xorsign? abs? f32|$half", "=T, T, T"},
  {"min|max NaN? xorsign? abs? $brain",        "=T, T, T"},
  {"min|max f64",                              "=T, T, T"})

SECTION("Comparison and selection")
OPERATION(SetPredicate, Pure,
  {"setp $compare $logic? $bits|$int",                      "=pred|pred, T, T, pred?"},
  {"setp $fcompare $logic? ftz? f32|f64|$half|$brain",      "=pred|pred, T, T, pred?"})
OPERATION(SetValue, Pure,
  {"set $compare $logic? ftz? $word|f32|f16|bf16 $bits|$int",            "=T, U, U, pred?"},
  {"set $fcompare $logic? ftz? $word|u16|s16|f32|f16|bf16 $anyfloat",    "=T, U, U, pred?"},
  {"set $fcompare $logic? ftz? $word|f16x2|bf16x2 f16x2|bf16x2",         "=T, U, U, pred?"})
OPERATION(Select, Pure,
  {"selp $value",                              "=T, T, T, pred"},
  {"slct ftz? $value s32|f32",                 "=T, T, T, U"})
OPERATION(TestClass, Pure,
  {"testp finite|infinite|number|notanumber|normal|subnormal f32|f64", "=pred, T"})

SECTION("Conversion")
OPERATION(Convert, Pure,
  {"cvt sat? $anyint $anyint",                              "=~T, ~U"},
  {"cvt $whole ftz? sat? $anyint $anyfloat",                "=~T, ~U"},
  {"cvt $round ftz? sat? $anyfloat $anyint",                "=~T, ~U"},
  {"cvt $round|$whole? ftz? sat? $anyfloat $anyfloat",      "=~T, ~U"},
  {"cvt rn|rz relu? satfinite? f16|bf16|tf32 f32",          "=~T, ~U"},
  {"cvt rna satfinite? tf32 f32",                           "=~T, ~U"})
OPERATION(ConvertPair, Pure,
  {"cvt rn|rz relu? satfinite? f16x2|bf16x2 f32",           "=T, U, U"},
  {"cvt rn relu? satfinite $fp8 f32",                       "=~T, U, U"},
  {"cvt rn relu? satfinite $fp8 f16x2",                     "=~T, U"},
  {"cvt rn relu? f16x2 $fp8",                               "=T, ~U"})
OPERATION(PackIntegers, Pure,
  {"cvt pack sat u16|s16 s32",                              "=u32, U, U"},
  {"cvt pack sat u2|s2|u4|s4|u8|s8 s32 b32",                "=u32, U, U, V"})

SECTION("Data movement")
OPERATION(Move, Pure,
  {"mov pred|$value|b128|$half|$brain",        "=T*, T*"},
  {"mov v2|v4 $value",                         "={T}, {T}"})
OPERATION(Load, Acts,
  {"ld weak|volatile? $space? ca|cg|cs|lu|cv? nc? $L1? $L2? $hint? $prefetch? v2|v4|v8? $data", "=~{T}, [], b64?"},
  {"ld mmio? relaxed|acquire $scope $space? $L1? $L2? $hint? $prefetch? v2|v4|v8? $data",       "=~{T}, [], b64?"},
  {"ldu global? v2|v4? $data",                                                                  "=~{T}, []"})
OPERATION(Store, Acts,
  {"st weak|volatile? $space? wb|cg|cs|wt? $L1? $L2? $hint? v2|v4|v8? $data",                   "[], ~{T}, b64?"},
  {"st mmio? relaxed|release $scope $space? $L1? $L2? $hint? v2|v4|v8? $data",                  "[], ~{T}, b64?"})
OPERATION(ConvertAddress, Pure,
  {"cvta to? $space u32|u64",                  "=T, T"})
OPERATION(TestSpace, Pure,
  {"isspacep $space",                          "=pred, any"})
OPERATION(MapToBlock, Pure,
  {"mapa shared::cluster? u32|u64",            "=T, T, u32"})
OPERATION(BlockOfAddress, Pure,
  {"getctarank shared::cluster? u32|u64",      "=u32, T"})
OPERATION(Stack, Acts,
  {"alloca local? u32|u64",                    "=T, T, const?"},
  {"stacksave u32|u64",                        "=T"},
  {"stackrestore u32|u64",                     "T"})
OPERATION(CachePolicy, Pure,
  {"createpolicy fractional $L2 $L2? b64",     "=T, f32?"},
  {"createpolicy range global? $L2 $L2? b64",  "=T, [], u32, u32"},
  {"createpolicy cvt L2 b64",                  "=T, T"})

SECTION("Atomics and fences")
OPERATION(Atomic, Acts,
  {"atom $memorder? $scope? global|$shared? $reduce|exch $hint? b32|b64|$long",                 "=T, [], T, b64?"},
  {"atom $memorder? $scope? global|$shared? exch $hint? b128",                                  "=T, [], T, b64?"},
  {"atom $memorder? $scope? global|$shared? add $hint? v2|v4? f32|f64",                         "={T}, [], {T}, b64?"},
  {"atom $memorder? $scope? global|$shared? add|min|max noftz $hint? v2|v4|v8? $half|$brain",   "={T}, [], {T}, b64?"},
  {"red relaxed|release? $scope? global|$shared? $reduce $hint? b32|b64|$long",                 "[], T, b64?"},
  {"red relaxed|release? $scope? global|$shared? add $hint? v2|v4? f32|f64",                    "[], {T}, b64?"},
  {"red relaxed|release? $scope? global|$shared? add|min|max noftz $hint? v2|v4|v8? $half|$brain", "[], {T}, b64?"})
OPERATION(CompareAndSwap, Acts,
  {"atom $memorder? $scope? global|$shared? cas $bits|b128",                                    "=T, [], T, T"})
OPERATION(Fence, Acts,
  {"fence sc|acq_rel|acquire|release? sync_restrict::shared::cta|sync_restrict::shared::cluster|mbarrier_init? $scope", ""},
  {"membar cta|gl|sys",                        ""})

SECTION("Asynchronous copies and barrier objects")
OPERATION(AsyncCopy, Acts,
  {"cp async ca|cg shared|shared::cta global $hint? $prefetch?",        "[], [], const, any?, b64?"})
OPERATION(BulkCopy, Acts,
  {"cp async bulk $shared global $complete $hint?",                     "[], [], u32, [], b64?"},
  {"cp async bulk shared::cluster global $complete multicast::cluster $hint?", "[], [], u32, [], b16, b64?"},
  {"cp async bulk shared::cluster shared::cta $complete",               "[], [], u32, []"},
  {"cp async bulk global shared::cta bulk_group $hint?",                "[], [], u32, b64?"},
  {"cp reduce async bulk shared::cluster shared::cta $complete $reduce b32|$long",               "[], [], u32, []"},
  {"cp reduce async bulk global shared::cta bulk_group $hint? $reduce noftz? b32|b64|$long|$anyfloat", "[], [], u32, b64?"})
OPERATION(TensorLoad, Acts,
  {"cp async bulk tensor $rank $shared global tile? $complete $hint?",                       "[], [...], [], b64?"},
  {"cp async bulk tensor $rank shared::cluster global tile? $complete multicast::cluster $hint?", "[], [...], [], b16, b64?"},
  {"cp async bulk tensor $image $shared global im2col $complete $hint?",                     "[], [...], [], {b16...}, b64?"},
  {"cp async bulk tensor $image shared::cluster global im2col $complete multicast::cluster $hint?", "[], [...], [], {b16...}, b16, b64?"})
OPERATION(TensorStore, Acts,
  {"cp async bulk tensor $rank global shared::cta tile|im2col_no_offs? bulk_group $hint?",                "[...], [], b64?"},
  {"cp reduce async bulk tensor $rank global shared::cta $reduce tile|im2col_no_offs? bulk_group $hint?", "[...], [], b64?"})
OPERATION(ReplaceInTensorMap, Acts,
  {"tensormap replace tile global_address global|shared::cta? b1024 b64",                    "[], T"},
  {"tensormap replace tile rank|elemtype|interleave_layout|swizzle_mode|fill_mode global|shared::cta? b1024 b32", "[], T"},
  {"tensormap replace tile global_stride global|shared::cta? b1024 b64",                     "[], const, T"},
  {"tensormap replace tile box_dim|global_dim|element_stride global|shared::cta? b1024 b32", "[], const, T"})
OPERATION(PublishTensorMap, Acts,
  {"tensormap cp_fenceproxy global shared::cta tensormap::generic release $scope sync aligned", "[], [], const"})
OPERATION(CommitCopies, Acts,
  {"cp async bulk? commit_group",                                       ""})
OPERATION(AwaitCopies, Acts,
  {"cp async wait_all",                                                 ""},
  {"cp async wait_group",                                               "const"},
  {"cp async bulk wait_group read?",                                    "const"})
OPERATION(ProxyFence, Acts,
  {"fence|membar proxy async global|$shared?",                          ""},
  {"fence proxy async::generic acquire|release sync_restrict::shared::cta|sync_restrict::shared::cluster cluster", ""})
OPERATION(AsyncStore, Acts,
  {"st async weak? cluster? shared::cluster? $complete v2|v4? b32|b64|$long|f32|f64",            "[], {T}, []"},
  {"red async relaxed cluster shared::cluster? $complete $reduce b32|$long",                     "[], {T}, []"})
OPERATION(InitialiseBarrier, Acts,
  {"mbarrier init $shared? b64",                                        "[], u32"})
OPERATION(ArriveAtBarrier, Acts,
  {"mbarrier arrive|arrive_drop expect_tx|noComplete? release|relaxed? cta|cluster? $shared? b64", "=b64, [], u32?"})
OPERATION(ArriveAfterCopies, Acts,
  {"cp async mbarrier arrive noinc? $shared? b64",                      "[]"})
OPERATION(CountTransactions, Acts,
  {"mbarrier expect_tx|complete_tx relaxed? cta|cluster? $shared? b64", "[], u32"})
OPERATION(TestBarrier, Acts,
  {"mbarrier test_wait|try_wait acquire|relaxed? cta|cluster? $shared? b64",        "=pred, [], b64, u32?"},
  {"mbarrier test_wait|try_wait parity acquire|relaxed? cta|cluster? $shared? b64", "=pred, [], u32, u32?"})
OPERATION(PendingCount, Pure,
  {"mbarrier pending_count b64",                                        "=u32, b64"})

SECTION("Warps, blocks and clusters")
OPERATION(Shuffle, Acts,
  {"shfl sync up|down|bfly|idx b32",           "=T|pred, T, u32, u32, u32"},
  {"shfl up|down|bfly|idx b32",                "=T|pred, T, u32, u32"})
OPERATION(Vote, Acts,
  {"vote sync all|any|uni pred",               "=T, pred, u32"},
  {"vote sync ballot b32",                     "=T, pred, u32"},
  {"vote all|any|uni pred",                    "=T, pred"},
  {"vote ballot b32",                          "=T, pred"})
OPERATION(Match, Acts,
  {"match any sync b32|b64",                   "=u32, T, u32"},
  {"match all sync b32|b64",                   "=u32|pred, T, u32"})
OPERATION(WarpReduce, Acts,
  {"redux sync add|min|max $word",             "=T, T, u32"},
  {"redux sync $logic b32",                    "=T, T, u32"})
OPERATION(Elect, Acts,
  {"elect sync",                               "=u32|pred, u32"})
OPERATION(ActiveMask, Acts,
  {"activemask b32",                           "=T"})
OPERATION(WarpBarrier, Acts,
  {"bar warp sync",                            "u32"})
OPERATION(BlockBarrier, Acts,
  {"bar|barrier cta? sync aligned?",           "u32, u32?"},
  {"bar|barrier cta? arrive aligned?",         "u32, u32"})
OPERATION(CountingBarrier, Acts,
  {"bar|barrier cta? red popc aligned? u32",    "=T, u32, u32?, pred"},
  {"bar|barrier cta? red and|or aligned? pred", "=T, u32, u32?, pred"})
OPERATION(ClusterBarrier, Acts,
  {"barrier cluster arrive release|relaxed? aligned?", ""},
  {"barrier cluster wait acquire? aligned?",   ""})

SECTION("Textures and surfaces")
OPERATION(Sample, Acts,
  {"tex base? $geometry v4 $word|f16|f32 s32|f32",    "={T}|pred, [...], {any}?, f32?"},
  {"tex base? $geometry v2 f16x2 s32|f32",            "={T}|pred, [...], {any}?, f32?"},
  {"tex level $geometry v4 $word|f16|f32 s32|f32",    "={T}|pred, [...], U, {any}?, f32?"},
  {"tex level $geometry v2 f16x2 s32|f32",            "={T}|pred, [...], U, {any}?, f32?"},
  {"tex grad $geometry v4 $word|f16|f32 s32|f32",     "={T}|pred, [...], {f32...}, {f32...}, {any}?, f32?"},
  {"tex grad $geometry v2 f16x2 s32|f32",             "={T}|pred, [...], {f32...}, {f32...}, {any}?, f32?"},
  {"tex base? 2dms|a2dms v4 $word|f16|f32 s32",       "={T}|pred, [...], {any}?"},
  {"tex base? 2dms|a2dms v2 f16x2 s32",               "={T}|pred, [...], {any}?"},
  {"tld4 r|g|b|a 2d|a2d|cube|acube v4 $word|f32 f32", "={T}|pred, [...], {any}?, f32?"})
OPERATION(QueryTexture, Acts,
  {"txq|suq width|height|depth|array_size b32",   "=T, [...]"},
  {"txq num_mipmap_levels|normalized_coords b32", "=T, [...]"},
  {"txq level width|height|depth b32",            "=T, [...], u32"},
  {"txq|suq channel_data_type|channel_order b32", "=T, [...]"},
  {"txq num_samples|force_unnormalized_coords|filter_mode|addr_mode_0|addr_mode_1|addr_mode_2 b32", "=T, [...]"},
  {"suq memory_layout b32",                       "=T, [...]"})
OPERATION(TestReference, Acts,
  {"istypep texref|samplerref|surfref",           "=pred, u64"})
OPERATION(LoadSurface, Acts,
  {"suld b $surface ca|cg|cs|cv? v2|v4? b8|$bits $boundary", "=~{T}, [...]"})
OPERATION(StoreSurface, Acts,
  {"sust b $surface wb|cg|cs|wt? v2|v4? b8|$bits $boundary",  "[...], ~{T}"},
  {"sured b add|min|max|and|or 1d|2d|3d b32|$long $boundary", "[...], T"})

SECTION("Matrices")
OPERATION(MatrixProduct, Acts,
  {"mma sync aligned m8n8k4 row|col row|col f16|f32 f16 f16 f16|f32",                    "={any}, {any}, {any}, {any}"},
  {"mma sync aligned m16n8k8|m16n8k16 row col f16|f32 f16 f16 f16|f32",                  "={any}, {any}, {any}, {any}"},
  {"mma sync aligned m16n8k8|m16n8k16 row col f32 bf16 bf16 f32",                        "={any}, {any}, {any}, {any}"},
  {"mma sync aligned m16n8k4|m16n8k8 row col f32 tf32 tf32 f32",                         "={any}, {any}, {any}, {any}"},
  {"mma sync aligned m16n8k16|m16n8k32 row col f16|f32 e4m3|e5m2 e4m3|e5m2 f16|f32",     "={any}, {any}, {any}, {any}"},
  {"mma sync aligned m8n8k4|m16n8k4|m16n8k8|m16n8k16 row col $round? f64 f64 f64 f64",   "={any}, {any}, {any}, {any}"},
  {"mma sync aligned m8n8k16|m16n8k16|m16n8k32 row col satfinite? s32 u8|s8 u8|s8 s32",  "={any}, {any}, {any}, {any}"},
  {"mma sync aligned m8n8k32|m16n8k32|m16n8k64 row col satfinite? s32 u4|s4 u4|s4 s32",  "={any}, {any}, {any}, {any}"},
  {"mma sync aligned m8n8k128|m16n8k128|m16n8k256 row col s32 b1 b1 s32 xor|and popc",   "={any}, {any}, {any}, {any}"},
  {"mma $sparse sync aligned m16n8k16|m16n8k32 row col f16|f32 f16 f16 f16|f32",         "={any}, {any}, {any}, {any}, b32, const"},
  {"mma $sparse sync aligned m16n8k16|m16n8k32 row col f32 bf16 bf16 f32",               "={any}, {any}, {any}, {any}, b32, const"},
  {"mma $sparse sync aligned m16n8k8|m16n8k16 row col f32 tf32 tf32 f32",                "={any}, {any}, {any}, {any}, b32, const"},
  {"mma $sparse sync aligned m16n8k64 row col f32 e4m3|e5m2 e4m3|e5m2 f32",              "={any}, {any}, {any}, {any}, b32, const"},
  {"mma $sparse sync aligned m16n8k32|m16n8k64 row col satfinite? s32 u8|s8 u8|s8 s32",  "={any}, {any}, {any}, {any}, b32, const"},
  {"mma $sparse sync aligned m16n8k64|m16n8k128 row col satfinite? s32 u4|s4 u4|s4 s32", "={any}, {any}, {any}, {any}, b32, const"},
  {"wmma mma sync aligned row|col row|col $depth16 f16|f32 f16|f32",                     "={any}, {any}, {any}, {any}"},
  {"wmma mma sync aligned row|col row|col $depth16 f32 bf16 bf16 f32",                   "={any}, {any}, {any}, {any}"},
  {"wmma mma sync aligned row|col row|col $depth16 s32 u8|s8 u8|s8 s32 satfinite?",      "={any}, {any}, {any}, {any}"},
  {"wmma mma sync aligned row|col row|col m16n16k8 f32 tf32 tf32 f32",                   "={any}, {any}, {any}, {any}"},
  {"wmma mma sync aligned row|col row|col m8n8k4 $round? f64 f64 f64 f64",               "={any}, {any}, {any}, {any}"},
  {"wmma mma sync aligned row col m8n8k32 s32 u4|s4 u4|s4 s32 satfinite?",               "={any}, {any}, {any}, {any}"},
  {"wmma mma sync aligned xor|and popc row col m8n8k128 s32 b1 b1 s32",                  "={any}, {any}, {any}, {any}"})
OPERATION(LoadFragment, Acts,
  {"wmma load a|b sync aligned row|col $depth16 $shared|global? f16|bf16|u8|s8", "={any}, [], u32?"},
  {"wmma load a|b sync aligned row|col m16n16k8 $shared|global? tf32",           "={any}, [], u32?"},
  {"wmma load a|b sync aligned row|col m8n8k4 $shared|global? f64",              "={any}, [], u32?"},
  {"wmma load a sync aligned row m8n8k32 $shared|global? u4|s4",                 "={any}, [], u32?"},
  {"wmma load b sync aligned col m8n8k32 $shared|global? u4|s4",                 "={any}, [], u32?"},
  {"wmma load a sync aligned row m8n8k128 $shared|global? b1",                   "={any}, [], u32?"},
  {"wmma load b sync aligned col m8n8k128 $shared|global? b1",                   "={any}, [], u32?"},
  {"wmma load c sync aligned row|col $depth16 $shared|global? f16|f32|s32",      "={any}, [], u32?"},
  {"wmma load c sync aligned row|col m16n16k8 $shared|global? f32",              "={any}, [], u32?"},
  {"wmma load c sync aligned row|col m8n8k4 $shared|global? f64",                "={any}, [], u32?"},
  {"wmma load c sync aligned row|col m8n8k32|m8n8k128 $shared|global? s32",      "={any}, [], u32?"})
OPERATION(StoreFragment, Acts,
  {"wmma store d sync aligned row|col $depth16 $shared|global? f16|f32|s32", "[], {any}, u32?"},
  {"wmma store d sync aligned row|col m16n16k8 $shared|global? f32",         "[], {any}, u32?"},
  {"wmma store d sync aligned row|col m8n8k4 $shared|global? f64",           "[], {any}, u32?"},
  {"wmma store d sync aligned row|col m8n8k32|m8n8k128 $shared|global? s32", "[], {any}, u32?"})
OPERATION(LoadMatrix, Acts,
  {"ldmatrix sync aligned m8n8 x1|x2|x4 trans? shared|shared::cta? b16", "={b32...}, []"})
OPERATION(StoreMatrix, Acts,
  {"stmatrix sync aligned m8n8 x1|x2|x4 trans? shared|shared::cta? b16", "[], {b32...}"})
OPERATION(TransposeMatrix, Acts,
  {"movmatrix sync aligned m8n8 trans b16", "=b32, b32"})

SECTION("Warpgroup matrices")
OPERATION(WarpgroupProduct, Acts,
  {"wgmma mma_async sync aligned m64n#k16 f16|f32 f16 f16",                   "={b32...}, {any}, b64, any, const, const, const, const?"},
  {"wgmma mma_async sync aligned m64n#k16 f32 bf16 bf16",                     "={b32...}, {any}, b64, any, const, const, const, const?"},
  {"wgmma mma_async sync aligned m64n#k8 f32 tf32 tf32",                      "={b32...}, {any}, b64, any, const, const"},
  {"wgmma mma_async sync aligned m64n#k32 f16|f32 e4m3|e5m2 e4m3|e5m2",       "={b32...}, {any}, b64, any, const, const"},
  {"wgmma mma_async sync aligned m64n#k32 satfinite? s32 u8|s8 u8|s8",        "={b32...}, {any}, b64, any"},
  {"wgmma mma_async sync aligned m64n#k256 s32 b1 b1 and popc",               "={b32...}, {any}, b64, any"},
  {"wgmma mma_async sp sync aligned m64n#k32 f16|f32 f16 f16",                "={b32...}, {any}, b64, b32, const, any, const, const, const, const?"},
  {"wgmma mma_async sp sync aligned m64n#k32 f32 bf16 bf16",                  "={b32...}, {any}, b64, b32, const, any, const, const, const, const?"},
  {"wgmma mma_async sp sync aligned m64n#k16 f32 tf32 tf32",                  "={b32...}, {any}, b64, b32, const, any, const, const"},
  {"wgmma mma_async sp sync aligned m64n#k64 f16|f32 e4m3|e5m2 e4m3|e5m2",    "={b32...}, {any}, b64, b32, const, any, const, const"},
  {"wgmma mma_async sp sync aligned m64n#k64 satfinite? s32 u8|s8 u8|s8",     "={b32...}, {any}, b64, b32, const, any"})
OPERATION(FenceProducts, Acts,
  {"wgmma fence sync aligned",        ""})
OPERATION(CommitProducts, Acts,
  {"wgmma commit_group sync aligned", ""})
OPERATION(AwaitProducts, Acts,
  {"wgmma wait_group sync aligned",   "const"})
OPERATION(SetRegisterCount, Acts,
  {"setmaxnreg inc|dec sync aligned u32", "const"})

SECTION("Control")
OPERATION(Branch, Acts,
  {"bra uni?",                                 "label"})
OPERATION(IndexedBranch, Acts,
  {"brx idx uni?",                             "u32, labels"})
OPERATION(Call, Acts,
  {"call uni?",                                "call"})
OPERATION(Return, Acts,
  {"ret uni?",                                 ""},
  {"exit",                                     ""})
OPERATION(Trap, Acts,
  {"trap|brkpt",                               ""})
OPERATION(Sleep, Acts,
  {"nanosleep u32",                            "T"})

SECTION("Without effect, since there is no cache or pipeline to steer")
OPERATION(Nothing, Pure,
  {"prefetch global|local|const|param? L1|L2|$L2|tensormap",   "[]"},
  {"prefetchu L1",                                             "[]"},
  {"applypriority|discard global? L2|$L2",                     "[], const"},
  {"cp async bulk prefetch L2 global $hint?",                  "[], u32, b64?"},
  {"cp async bulk prefetch tensor $rank L2 global tile? $hint?",   "[...], b64?"},
  {"cp async bulk prefetch tensor $image L2 global im2col $hint?", "[...], {b16...}, b64?"},
  {"mbarrier inval $shared? b64",                              "[]"},
  {"fence|membar proxy alias",                                 ""},
  {"fence proxy tensormap::generic release $scope",            ""},
  {"fence proxy tensormap::generic acquire $scope",            "[], const"},
  {"griddepcontrol launch_dependents|wait",                    ""},
  {"pmevent mask?",                                            "const"})

// A module may hold these, but a kernel that can reach one does not compile.
REFUSED("sust.p",                          "formatted surface stores")
REFUSED("sured.p",                         "formatted surface stores")
REFUSED("multimem",                        "multicast memory")
REFUSED("tcgen05",                         "instructions of compute capability 10.0")
REFUSED("clusterlaunchcontrol",            "instructions of compute capability 10.0")
REFUSED("st.bulk",                         "instructions of compute capability 10.0")

// A final dot stands for .x, .y and .z, and # for a number.
SPECIAL_REGISTER(ThreadIndex,        "%tid.",                       U32)
SPECIAL_REGISTER(BlockSize,          "%ntid.",                      U32)
SPECIAL_REGISTER(BlockIndex,         "%ctaid.",                     U32)
SPECIAL_REGISTER(GridSize,           "%nctaid.",                    U32)
SPECIAL_REGISTER(Lane,               "%laneid",                     U32)
SPECIAL_REGISTER(Warp,               "%warpid",                     U32)
SPECIAL_REGISTER(WarpCount,          "%nwarpid",                    U32)
SPECIAL_REGISTER(Multiprocessor,     "%smid",                       U32)
SPECIAL_REGISTER(MultiprocessorCount, "%nsmid",                     U32)
SPECIAL_REGISTER(GridId,             "%gridid",                     U64)
SPECIAL_REGISTER(HasClusters,        "%is_explicit_cluster",        Pred)
SPECIAL_REGISTER(ClusterIndex,       "%clusterid.",                 U32)
SPECIAL_REGISTER(ClusterCount,       "%nclusterid.",                U32)
SPECIAL_REGISTER(IndexInCluster,     "%cluster_ctaid.",             U32)
SPECIAL_REGISTER(ClusterSize,        "%cluster_nctaid.",            U32)
SPECIAL_REGISTER(RankInCluster,      "%cluster_ctarank",            U32)
SPECIAL_REGISTER(ClusterVolume,      "%cluster_nctarank",           U32)
SPECIAL_REGISTER(LanesEqual,         "%lanemask_eq",                U32)
SPECIAL_REGISTER(LanesBelow,         "%lanemask_lt",                U32)
SPECIAL_REGISTER(LanesUpTo,          "%lanemask_le",                U32)
SPECIAL_REGISTER(LanesAbove,         "%lanemask_gt",                U32)
SPECIAL_REGISTER(LanesFrom,          "%lanemask_ge",                U32)
SPECIAL_REGISTER(Clock,              "%clock",                      U32)
SPECIAL_REGISTER(ClockHigh,          "%clock_hi",                   U32)
SPECIAL_REGISTER(Clock64,            "%clock64",                    U64)
SPECIAL_REGISTER(Timer,              "%globaltimer",                U64)
SPECIAL_REGISTER(TimerLow,           "%globaltimer_lo",             U32)
SPECIAL_REGISTER(TimerHigh,          "%globaltimer_hi",             U32)
SPECIAL_REGISTER(DynamicSharedBytes, "%dynamic_smem_size",          U32)
SPECIAL_REGISTER(TotalSharedBytes,   "%total_smem_size",            U32)
SPECIAL_REGISTER(AllSharedBytes,     "%aggr_smem_size",             U32)
SPECIAL_REGISTER(ReservedBegin,      "%reserved_smem_offset_begin", U32)
SPECIAL_REGISTER(ReservedEnd,        "%reserved_smem_offset_end",   U32)
SPECIAL_REGISTER(ReservedCapacity,   "%reserved_smem_offset_cap",   U32)
SPECIAL_REGISTER(ReservedPart,       "%reserved_smem_offset_#",     U32)
SPECIAL_REGISTER(WorkspaceHigh,      "%envreg1",                    U32)
SPECIAL_REGISTER(WorkspaceLow,       "%envreg2",                    U32)
SPECIAL_REGISTER(Environment,        "%envreg#",                    U32)
SPECIAL_REGISTER(Counter,            "%pm#",                        U32)
SPECIAL_REGISTER(Counter64,          "%pm#_64",                     U64)
SPECIAL_REGISTER(CurrentGraph,       "%current_graph_exec",         U64)

// Functions that a module may call without defining them. The handler is callName.
SYSTEM_CALL(Printf, "vprintf",      2)
SYSTEM_CALL(Assert, "__assertfail", 5)
SYSTEM_CALL(Malloc, "malloc",       1)
SYSTEM_CALL(Free,   "free",         1)
SYSTEM_CALL(SetConditional, "cudaGraphSetConditional", 2)

#undef SET
#undef SECTION
#undef OPERATION
#undef REFUSED
#undef SPECIAL_REGISTER
#undef SYSTEM_CALL
