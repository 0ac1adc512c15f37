"""Function words.

English has a list of its own: those in scikit-learn and elsewhere also drop words such as "bill",
"system" and "interest", which are subjects, and NLTK's needs a download.
"""

from functools import cache

STOP_WORDS = frozenset(
    """
    a about above across after again against all almost along already also although always am
    among an and another any anybody anyone anything anyway are aren't arent around as at be
    because been before being below between both but by can can't cannot cant could couldn't
    couldnt did didn't didnt do does doesn't doesnt doing don't done dont down during each either
    else etc even ever every everyone everything few for from further get gets getting got had
    hadn't has hasn't hasnt have haven't havent having he he'd he'll he's hello her here hers
    herself hi him himself his how however i i'd i'll i'm i've if im in into is isn't isnt it
    it'll it's its itself ive just let let's may maybe me might more most much must my myself
    neither no nor not nothing now of off often on once one only onto or other others ought our
    ours ourselves out over own per perhaps please quite rather really said same say says shall
    she she'd she'll she's should shouldn't since so some someone something still such than thank
    thanks that that's thats the their theirs them themselves then there there's therefore these
    they they'd they'll they're they've this those though through thus to too toward towards under
    unless until up upon us very via was wasn't wasnt we we'd we'll we're we've were weren't what
    what's whatever whats when where whether which while who who's whom whose why will with within
    without won't wont would wouldn't yes yet you you'd you'll you're you've your yours yourself
    yourselves
    """.split()  # noqa: SIM905
)

#: Stop words that may end a phrase, as in "top up" and "logged out".
PARTICLES = frozenset({"up", "down", "out", "off"})

#: Words that name no subject by themselves, though they may in a phrase such as "money back".
VAGUE_WORDS = frozenset(
    """
    able back bad big came come comes coming day days end find first give given go goes going good
    great happened help keep keeps know last like long look looks lot made make many need needs new
    next old people possible put right see seems set side take takes tell thing things think three
    time times told tried try trying two use used using want wants way week weeks went work works
    year years
    """.split()  # noqa: SIM905
)


@cache
def stop_words(language: str) -> frozenset[str]:
    """Return the function words of each language in "de" or "de+en"."""
    words: set[str] = set()
    for code in language.split("+"):
        if code == "en":
            words |= STOP_WORDS
        else:
            import stopwordsiso

            # One list serves both written forms of Norwegian.
            words |= stopwordsiso.stopwords("no" if code == "nn" else code)
    return frozenset(words)
