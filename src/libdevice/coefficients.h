// Written by fit.py. Coefficients rise in degree; an error of 1 is that of one rounding.
#pragma once

#include "pair.h"

namespace cuweft::libdevice {

template <class T> struct Fitted;

template <> struct Fitted<float> {
  static constexpr Pair<float> kLn2{0x1.62e43p-1F, -0x1.05c61p-29F};
  static constexpr Pair<float> kLn10{0x1.26bb1cp+1F, -0x1.12aabap-25F};
  static constexpr Pair<float> kLog2OfE{0x1.715476p+0F, 0x1.4ae0cp-26F};
  static constexpr Pair<float> kLog2Of10{0x1.a934fp+1F, 0x1.2f346ep-24F};
  static constexpr Pair<float> kLog10Of2{0x1.344134p-2F, 0x1.09f7ap-26F};
  static constexpr Pair<float> kLog10OfE{0x1.bcb7b2p-2F, -0x1.5b235ep-27F};
  static constexpr Pair<float> kPi{0x1.921fb6p+1F, -0x1.777a5cp-24F};
  static constexpr Pair<float> kTwoThirds{0x1.555556p-1F, -0x1.555556p-26F};
  static constexpr Pair<float> kShortLn2{0x1.62e4p-1F, 0x1.7f7d1cp-20F};
  static constexpr float kHalfPiInThree[]{0x1.921fb4p+0F, 0x1.4442dp-24F, 0x1.84698ap-48F};

  // exp(x) = 1 + x + x^2 p(x), for |x| <= log(2) / 2. Error 0.0524.
  static constexpr float kExp[]{0x1.fffffcp-2F, 0x1.555492p-3F, 0x1.5558aep-5F, 0x1.123988p-7F,
                                0x1.6a4f7cp-10F};

  // sinh(x) = x + x^3 p(x^2), for |x| <= 1. Error 0.00597.
  static constexpr float kSinh[]{0x1.555556p-3F, 0x1.1110eap-7F, 0x1.a01c24p-13F, 0x1.767678p-19F};

  // tanh(x) = x + x^3 p(x^2), for |x| <= 0.75. Error 0.0286.
  static constexpr float kTanh[]{-0x1.55554ap-2F, 0x1.110ddap-3F,  -0x1.b980fep-5F,
                                 0x1.5f8fe4p-6F,  -0x1.f65cc8p-8F, 0x1.c8833ep-10F};

  // sin(x) = x + x^3 p(x^2), for |x| <= 0.795. Error 0.0712.
  static constexpr float kSin[]{-0x1.555544p-3F, 0x1.1106c2p-7F, -0x1.9919cap-13F};

  // tan(x) = x + x^3 p(x^2), for |x| <= 0.795. Error 0.365.
  static constexpr float kTan[]{0x1.5554cap-2F, 0x1.113228p-3F, 0x1.b4f4eap-5F,
                                0x1.948994p-6F, 0x1.6165f2p-9F, 0x1.3bd644p-7F};

  // asin(x) = x + x^3 p(x^2), for |x| <= 0.5. Error 0.0815.
  static constexpr float kAsin[]{0x1.5555c8p-3F, 0x1.330206p-4F, 0x1.747b7p-5F, 0x1.8c4182p-6F,
                                 0x1.59597ap-5F};

  // atan(x) = x + x^3 p(x^2), for |x| <= 1. Error 0.286.
  static constexpr float kAtan[]{-0x1.5554dep-2F, 0x1.997942p-3F, -0x1.230d3p-3F,  0x1.b4f27ep-4F,
                                 -0x1.3579cp-4F,  0x1.624c92p-5F, -0x1.0c8864p-6F, 0x1.7f8274p-9F};

  // cos(x) = 1 + x^2 p(x^2), for |x| <= 0.795. Error 0.00268.
  static constexpr float kCos[]{-0x1p-1F, 0x1.555548p-5F, -0x1.6c0b14p-10F, 0x1.99a02ap-16F};

  // log(1 + x) = x + x^2 p(x), for x in [-0.293, 0.4143]. Error 0.0704.
  static constexpr float kLog[]{-0x1.fffff8p-2F, 0x1.55555p-2F,   -0x1.000434p-2F,
                                0x1.99a422p-3F,  -0x1.542542p-3F, 0x1.226ca2p-3F,
                                -0x1.0f42fcp-3F, 0x1.086d56p-3F,  -0x1.3857f4p-4F};

  // log(1 + x) = x + x^2 p(x), for x in [-0.25, 0.5]. Error 0.0853.
  static constexpr float kLog1p[]{-0x1p-1F,       0x1.5555a6p-2F,  -0x1.00004ep-2F,
                                  0x1.9968fp-3F,  -0x1.54eb58p-3F, 0x1.288538p-3F,
                                  -0x1.0db55p-3F, 0x1.ad3feap-4F,  -0x1.721a68p-5F};

  // 2 atanh(x) = 2 x + 2/3 x^3 + x^5 p(x^2), for |x| <= 0.1716. Error 0.000142.
  static constexpr float kPreciseLog[]{0x1.999ap-2F, 0x1.24527ep-2F, 0x1.dfa1bap-3F};

  // erf(x) = x + x p(x^2), for |x| <= 1. Error 0.0217.
  static constexpr float kErf[]{0x1.06eba8p-3F, -0x1.81274p-2F,   0x1.ce2d52p-4F, -0x1.b7fec4p-6F,
                                0x1.542fecp-8F, -0x1.a5197cp-11F, 0x1.4c5cc6p-14F};

  // erfc(1 + x) = 2^p(x), for x in [0, 3]. Error 0.397.
  static constexpr float kErfTail[]{-0x1.558eaep+1F, -0x1.e752d2p+1F, -0x1.376cbcp+0F,
                                    -0x1.e52f08p-5F, 0x1.abe3a6p-7F,  -0x1.b619eap-10F};

  // (1 + 2 x) erfcx(x) = 1 + (1 + q) p(q), where q = (x - 2) / (x + 2). Error 0.411.
  static constexpr float kErfcx[]{0x1.1ba03ap-2F,  -0x1.7a9daep-2F,  0x1.a13324p-3F,
                                  -0x1.44e99cp-5F, -0x1.dcbba8p-7F,  0x1.ac3a3p-8F,
                                  0x1.1a2702p-9F,  -0x1.ef9a58p-11F, -0x1.d5f152p-12F,
                                  0x1.a403aap-14F, 0x1.f5f482p-15F};

  // erfinv(x) = x + x p(w), for w = -log(1 - x^2) <= 5. Error 0.102.
  static constexpr float kErfinv[]{
      -0x1.d203b8p-4F, 0x1.db2a0cp-3F,  0x1.7a6ep-7F,    -0x1.31fc04p-9F, -0x1.0b003p-13F,
      0x1.751898p-15F, 0x1.0d3812p-18F, -0x1.09ffbp-19F, 0x1.dbd9c4p-23F, -0x1.2ee172p-27F};

  // erfcinv(c) is near s + p(1 / s), for s = sqrt(-log(c)) in [2.3, 28]. Error 307.
  static constexpr float kErfcinvGuess[]{-0x1.e89bfap-7F, -0x1.bbdc88p+0F, 0x1.68503p+2F,
                                         -0x1.cb1b08p+3F, 0x1.5fa9d2p+4F,  -0x1.c2a306p+3F};

  // lgamma(2 + x) = x (1 + x) p(x), for x in [-1.25, 1]. Error 0.317.
  static constexpr float kLgamma[]{
      0x1.b0ee6p-2F,   -0x1.9ae646p-4F,  0x1.0e0d6ep-5F,   -0x1.95d746p-7F, 0x1.47424p-8F,
      -0x1.13342cp-9F, 0x1.ee00cep-11F,  -0x1.c6a6bap-12F, 0x1.d53daap-14F, -0x1.4daea2p-15F,
      0x1.1eac8ap-13F, -0x1.93f0dcp-15F, -0x1.0449eep-14F, 0x1.65fe4ep-19F, 0x1.7afddep-16F};

  // lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + p(x^-2) / x, for x >= 3. Error 0.055.
  static constexpr float kStirling[]{0x1.555544p-4F, -0x1.6b701ap-9F, 0x1.6d8e6p-11F};
};

template <> struct Fitted<double> {
  static constexpr Pair<double> kLn2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
  static constexpr Pair<double> kLn10{0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
  static constexpr Pair<double> kLog2OfE{0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
  static constexpr Pair<double> kLog2Of10{0x1.a934f0979a371p+1, 0x1.7f2495fb7fa6dp-53};
  static constexpr Pair<double> kLog10Of2{0x1.34413509f79fep-2, 0x1.e623e2566b02ep-55};
  static constexpr Pair<double> kLog10OfE{0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
  static constexpr Pair<double> kPi{0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53};
  static constexpr Pair<double> kTwoThirds{0x1.5555555555555p-1, 0x1.5555555555555p-55};
  static constexpr Pair<double> kShortLn2{0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};
  static constexpr Pair<double> kLogPi{0x1.250d048e7a1bdp+0, 0x1.7abf2ad8d5088p-57};
  static constexpr Pair<double> kHalfLog2Pi{0x1.d67f1c864beb4p-1, 0x1.4d252f240051p-54};
  static constexpr Pair<double> kEuler{0x1.2788cfc6fb618p-1, 0x1.e9346f8fe0405p-54};
  static constexpr double kHalfPiInThree[]{0x1.921fb54442d18p+0, 0x1.1a62633145c06p-54,
                                           0x1.c1cd129024e09p-107};

  // exp(x) = 1 + x + x^2 p(x), for |x| <= log(2) / 2. Error 0.0342.
  static constexpr double kExp[]{
      0x1.000000000000ap-1,  0x1.55555555554fdp-3,  0x1.555555555069dp-5,  0x1.1111111126e07p-7,
      0x1.6c16c18480fa7p-10, 0x1.a01a012f4f405p-13, 0x1.a019993edde3ap-16, 0x1.71df19b440089p-19,
      0x1.28ae1db9a67bbp-22, 0x1.ad92899bcd8f9p-26};

  // sinh(x) = x + x^3 p(x^2), for |x| <= 1. Error 0.00273.
  static constexpr double kSinh[]{
      0x1.5555555555556p-3,  0x1.111111111104p-7,   0x1.a01a01a0318ebp-13, 0x1.71de3a405469dp-19,
      0x1.ae646b4fb1358p-26, 0x1.6118de438cadfp-33, 0x1.b52f2d13e7642p-41};

  // tanh(x) = x + x^3 p(x^2), for |x| <= 0.75. Error 0.0132.
  static constexpr double kTanh[]{
      -0x1.555555555554ap-2,  0x1.111111111046dp-3,  -0x1.ba1ba1b97e576p-5,  0x1.664f4863f002dp-6,
      -0x1.226e31ccfa86ep-7,  0x1.d6d348839362ep-9,  -0x1.7d9c7b96cc8c5p-10, 0x1.35196f2e25382p-11,
      -0x1.f2544c99b8ffcp-13, 0x1.87f0db82f2c9ep-14, -0x1.1a070001a0542p-15, 0x1.3e94834ebc541p-17,
      -0x1.8ef4c9b623a45p-20};

  // sin(x) = x + x^3 p(x^2), for |x| <= 0.795. Error 0.04.
  static constexpr double kSin[]{-0x1.5555555555546p-3,  0x1.111111110f427p-7,
                                 -0x1.a01a019b88825p-13, 0x1.71de350147f24p-19,
                                 -0x1.ae5e09965509dp-26, 0x1.5d7821de67ecep-33};

  // tan(x) = x + x^3 p(x^2), for |x| <= 0.795. Error 0.164.
  static constexpr double kTan[]{
      0x1.55555555554c1p-2,   0x1.111111111b698p-3,  0x1.ba1ba1b2092d9p-5,   0x1.664f4a194618ep-6,
      0x1.226e0615d360cp-7,   0x1.d6dae928ce88p-9,   0x1.7d46d78d2b32cp-10,  0x1.38a54735a37a1p-11,
      0x1.caa85f8e7135fp-13,  0x1.2e08acba6acb9p-13, -0x1.35238963a9513p-15, 0x1.9f2adc885e8e4p-14,
      -0x1.a33a999a7e105p-15, 0x1.726bee5b953e2p-16};

  // asin(x) = x + x^3 p(x^2), for |x| <= 0.5. Error 0.134.
  static constexpr double kAsin[]{
      0x1.555555555539p-3,  0x1.333333336e82p-4,  0x1.6db6db4279883p-5,  0x1.f1c72c393b5d8p-6,
      0x1.6e89f43a43165p-6, 0x1.1c6be1fb21874p-6, 0x1.c6fdbb6ea6e2ep-7,  0x1.8ec3238a002dep-7,
      0x1.abce1eaf6947ap-8, 0x1.3ff576955d981p-6, -0x1.09d45616a3657p-6, 0x1.056dcd4686276p-5};

  // atan(x) = x + x^3 p(x^2), for |x| <= 1. Error 0.26.
  static constexpr double kAtan[]{
      -0x1.555555555544ep-2,  0x1.999999998421p-3,   -0x1.2492491fa40f6p-3, 0x1.c71c709e6df97p-4,
      -0x1.745d0235f0fdbp-4,  0x1.3b12b31d81b5bp-4,  -0x1.11089e97d59dbp-4, 0x1.e1782903fd1b2p-5,
      -0x1.ad3304d2693ccp-5,  0x1.7ee4e1498b999p-5,  -0x1.4f47563f4a3efp-5, 0x1.1719e674787d5p-5,
      -0x1.a731faf5adbdp-6,   0x1.1638386290de1p-6,  -0x1.2d0a425470107p-7, 0x1.f9976873f4323p-9,
      -0x1.314b0a7af9bdap-10, 0x1.d3f877ffe526dp-13, -0x1.541a902e60262p-16};

  // cos(x) = 1 + x^2 p(x^2), for |x| <= 0.795. Error 0.000704.
  static constexpr double kCos[]{-0x1p-1,
                                 0x1.5555555555548p-5,
                                 -0x1.6c16c16c14a0ep-10,
                                 0x1.a01a019c0026bp-16,
                                 -0x1.27e4f78e154b7p-22,
                                 0x1.1ee99a1107853p-29,
                                 -0x1.8f8535b860555p-37};

  // 2 atanh(x) = 2 x + x^3 p(x^2), for |x| <= 0.1716. Error 0.0113.
  static constexpr double kLog[]{0x1.5555555555592p-1, 0x1.999999997fe6dp-2, 0x1.24924941f1e29p-2,
                                 0x1.c71c520261a35p-3, 0x1.7466415ecd9eep-3, 0x1.39a16541938afp-3,
                                 0x1.2f097c74d3153p-3};

  // 2 atanh(x) = 2 x + 2/3 x^3 + x^5 p(x^2), for |x| <= 0.1716. Error 0.000103.
  static constexpr double kPreciseLog[]{
      0x1.9999999999b2fp-2, 0x1.2492492457e73p-2, 0x1.c71c722d56e2ap-3, 0x1.745ce9e6d78e6p-3,
      0x1.3b1eebab83594p-3, 0x1.0f7fecc979d99p-3, 0x1.0e42c202c40cbp-3};

  // erf(x) = x + x p(x^2), for |x| <= 1. Error 0.138.
  static constexpr double kErf[]{
      0x1.06eba8214db68p-3,  -0x1.812746b0379b5p-2,  0x1.ce2f21a040b02p-4,  -0x1.b82ce311f706p-6,
      0x1.565bccf908602p-8,  -0x1.c02db03fed279p-11, 0x1.f9a2bb4a95e3dp-14, -0x1.f4ca5b9d65228p-17,
      0x1.b9807e33719c4p-20, -0x1.5c0bbcab81811p-23, 0x1.d73d43d553653p-27, -0x1.ac19a5997a9e4p-31};

  // erfc(1 + x) = 2^p(x), for x in [0, 5]. Error 0.411.
  static constexpr double kErfTail[]{
      -0x1.558eada6637f3p+1,  -0x1.e75328fe78bbcp+1, -0x1.37627e9b6129p+0,   -0x1.eb31367bae2d6p-5,
      0x1.da576246a82f7p-7,   -0x1.7603ab5c1f454p-9, 0x1.66fbadbd9dfbp-12,   0x1.3ec43abce29bep-15,
      -0x1.4a31835a1098fp-15, 0x1.d9f3db9472bf5p-17, -0x1.b46fb3f4cb778p-19, 0x1.ca814efb48775p-22,
      0x1.9f82f4f3eae8p-27,   -0x1.5acd510e0aa7p-26, 0x1.401d52aa807acp-28,  -0x1.2246114a6dd84p-31,
      0x1.bdf156dd6ac18p-36};

  // (1 + 2 x) erfcx(x) = 1 + (1 + q) p(q), where q = (x - 4) / (x + 4). Error 0.342.
  static constexpr double kErfcx[]{
      0x1.dd2c8b74febf7p-3,   -0x1.7d8f1c452473cp-2,  0x1.8d4ecb405c56ap-2,
      -0x1.47938f4c73308p-2,  0x1.c0398cb6f5791p-3,   -0x1.00428c8fe32b2p-3,
      0x1.e1a95641e0b31p-5,   -0x1.625ed09a9f9b3p-6,  0x1.63f260ad48d9p-8,
      -0x1.a2bedafaad07ap-12, -0x1.77d67851daeadp-12, 0x1.4dcd83f188d13p-13,
      -0x1.1ec6257656085p-17, -0x1.09ef3b2876579p-16, 0x1.3670bc404294ep-18,
      0x1.21f6b2bd6a7c6p-20,  -0x1.a3fd34511215cp-21, -0x1.48b47853ebac4p-25,
      0x1.d6463430a3a9ap-24,  -0x1.e526fee73b72ap-29, -0x1.ba45129607867p-27,
      0x1.72412f3ff09fap-31,  0x1.f1d1c08be8b6ep-31};

  // erfinv(x) = x + x p(w - 2.5), for w = -log(1 - x^2) <= 5. Error 0.329.
  static constexpr double kErfinv[]{
      0x1.00b8b9f9dbde9p-1,   0x1.f91e8993f0d0dp-3,   -0x1.11c3c302df6a1p-8,
      -0x1.4863cdfb5e932p-10, 0x1.c9b437ecd1546p-13,  -0x1.4f47fe7dad3f6p-18,
      -0x1.ca922797e8c56p-19, 0x1.01037ec810b7ap-21,  0x1.ccff3863e837fp-27,
      -0x1.752ffb336d273p-27, 0x1.f2ce31b0dfb94p-31,  0x1.07093e57c00a2p-33,
      -0x1.11a6ba2b886f3p-35, 0x1.ffa3fc89dacf8p-41,  0x1.2ebc50fb38e6cp-41,
      -0x1.543dc1c978866p-44, -0x1.d57f98f9018dbp-49, 0x1.067f0a27f5925p-49,
      -0x1.b74b3f226a0a6p-54, -0x1.89ef44ee1e65ep-56, 0x1.59750ad44da98p-59};

  // erfcinv(c) is near s + p(1 / s), for s = sqrt(-log(c)) in [2.3, 28]. Error 1.65e+11.
  static constexpr double kErfcinvGuess[]{-0x1.e89bf95180d73p-7, -0x1.bbdc881fe36d6p+0,
                                          0x1.685030c7a63ccp+2,  -0x1.cb1b0a5ec242bp+3,
                                          0x1.5fa9d40d46906p+4,  -0x1.c2a30635980a2p+3};

  // lgamma(2 + x) = x (1 + x) p(x), for x in [-1.25, 1]. Error 0.551.
  static constexpr double kLgamma[]{
      0x1.b0ee6072093cep-2,   -0x1.9ae6509ea10bep-4,  0x1.0e0c9df293421p-5,
      -0x1.95ce223a94a77p-7,  0x1.47974853de38cp-8,   -0x1.145121fe9e465p-9,
      0x1.dfebcf5b851f5p-11,  -0x1.a96a3d316a4e4p-12, 0x1.7ed7402fe0fabp-13,
      -0x1.5c872cece9808p-14, 0x1.402d3bd848f5ap-15,  -0x1.28446dac33ed6p-16,
      0x1.1410cc955bf2fp-17,  -0x1.02fa21680531cp-18, 0x1.df80a1e8713f5p-20,
      -0x1.b7c12e47cd09ap-21, 0x1.f6ee9fd5bdd06p-22,  -0x1.15c9842819d67p-22,
      -0x1.8f978cee6deaap-25, 0x1.8b6979b0023ebp-25,  0x1.f2bbbd6eb59ap-23,
      -0x1.6c60d5ea8ea24p-24, -0x1.e782ae612a791p-23, 0x1.c638cf8500654p-26,
      0x1.7e3d317be6ad5p-23,  0x1.4b7e9ab84e823p-27,  -0x1.7df39cfd24e9bp-24,
      -0x1.393e12f920371p-26, 0x1.cb466a7e3d74ep-26,  0x1.2648835f0b80fp-27,
      -0x1.e8b788db05fecp-29, -0x1.a2c072c36df4ap-30};

  // lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + p(x^-2) / x, for x >= 3. Error 0.194.
  static constexpr double kStirling[]{
      0x1.55555555554f1p-4,  -0x1.6c16c169f1757p-9,  0x1.a019faac77787p-11, -0x1.3810e5a47c909p-11,
      0x1.b8c5c747ffc96p-11, -0x1.ed8e9326ff366p-10, 0x1.71ee1fc397123p-8,  -0x1.231e6a01a5aecp-6,
      0x1.64b4351613a3p-5,   -0x1.c3829b6d7dc01p-5};

  // The same for x >= 10. Error 0.0013.
  static constexpr double kPreciseStirling[]{0x1.5555555555554p-4,  -0x1.6c16c16bfa6ep-9,
                                             0x1.a01a00404f1fep-11, -0x1.3811a89c9b016p-11,
                                             0x1.b81a8b94cbcbdp-11, -0x1.c4a20c7a5a94p-10};
};

// The bits of 2 / pi, after a word for its whole part.
constexpr unsigned long kTwoOverPi[]{
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

} // namespace cuweft::libdevice
