package gcl.internal.exchange;

/** What a plan is run for, in the words of its errors. */
enum Purpose {
  EXCHANGE("an", "exchange", "exchange()"),
  REDISTRIBUTION("a", "redistribution", "run()");

  final String article;
  final String noun;

  /** The method that runs a whole step. */
  final String call;

  Purpose(String article, String noun, String call) {
    this.article = article;
    this.noun = noun;
    this.call = call;
  }
}
