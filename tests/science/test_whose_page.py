"""Names, acronyms and hosts as banners and opening sentences write them. All events are invented."""

import pytest
from support.extracting import extracted

CALL = """<h2>Call for papers</h2><p>We invite original work, which the committee will review.<h2>Important dates</h2>
    <ul><li>Paper submission: 9 April 2027<li>Notification: 7 May 2027</ul>"""
CALLS = {
    "pt": "<h2>Chamada de trabalhos</h2><p>Os trabalhos são avaliados pelo comitê. Submissão: até 9 de abril de 2027",
    "es": "<h2>Llamada a trabajos</h2><p>Los trabajos y sus resúmenes se reciben hasta el 9 de abril de 2027",
    "fr": "<h2>Appel à communications</h2><p>Les articles sont à soumettre pour le 9 avril 2027, sur le site",
    "de": "<h2>Aufruf zur Einreichung</h2><p>Die Beiträge sind bis zum 9. April 2027 für das Komitee einzureichen",
}


def naming(text):
    """Read `language) title ¦ heading ¦ further lines` as a page with a call, and return its name, acronym and host."""
    call = CALLS.get(text[:2], CALL) if text[2] == ")" else CALL
    title, heading, *lines = text.removeprefix(f"{text[:2]}) ").split(" ¦ ")
    body = "".join(f"<p>{line}</p>" for line in lines)
    event = extracted(f"<title>{title}</title><h1>{heading}</h1>{body}{call}")["records"][0]
    return tuple(event.get(key) or "" for key in ("name", "acronym", "partOf"))


def cases(table):
    rows = [row.strip().split(" => ") for row in table.replace("\n        ", " ").strip().splitlines()]
    return [
        pytest.param(text, tuple(part.strip() for part in wanted.split(";")), id=text[:50]) for text, wanted in rows
    ]


ACRONYMS = """
    FERNet++ 2027 ¦ FERNet++ 2027 ¦ 4th Workshop on Forest Networks => Workshop on Forest Networks; FERNet++;
    Home ¦ Workshop on Nib Compilers (NibC++'27) => Workshop on Nib Compilers; NibC++;
    Ink# 2027 ¦ Ink# 2027 ¦ Third Workshop on Sharp Ink => Workshop on Sharp Ink; Ink#;
    *NIB 2027 ¦ *NIB 2027 ¦ The 16th Joint Conference on Nibs and Pens => Joint Conference on Nibs and Pens; *NIB;
    Q&amp;P 2027 ¦ 9th Symposium on Quills and Parchment (Q&amp;P 2027) => Symposium on Quills and Parchment; Q&P;
    I@S 2027 ¦ Conference on Ink @ Scale (I@S 2027) => Conference on Ink @ Scale; I@S;
    INK Asia 2027 ¦ INK Asia 2027 ¦ The 20th Asian Conference on Ink and Nibs ¦ INK Asia 2027 will be held in Osaka.
        => Asian Conference on Ink and Nibs; INK Asia;
    QML PKD 2027 ¦ QML PKD 2027 ¦ European Conference on Quill Making and Pen Design
        => European Conference on Quill Making and Pen Design; QML PKD;
    Pen DEV 2027 ¦ Conference on Pen Development (Pen DEV 2027) => Conference on Pen Development; Pen DEV;
    INK:NIB 2027 ¦ INK:NIB 2027 ¦ Workshop on Ink and Nibs => Workshop on Ink and Nibs; INK:NIB;
    re:ink 2027 ¦ Conference on Reused Ink (re:ink 2027) => Conference on Reused Ink; re:ink;
    INK/NIB 2027 ¦ INK/NIB 2027 ¦ Joint Conference on Ink and Nibs => Joint Conference on Ink and Nibs; INK/NIB;
    Ink.AI 2027 ¦ Ink.AI 2027 ¦ Workshop on Ink and Artificial Intelligence
        => Workshop on Ink and Artificial Intelligence; Ink.AI;
    INK_NIB 2027 ¦ Workshop on Ink in Nibs (INK_NIB 2027) => Workshop on Ink in Nibs; INK_NIB;
    Ink4All ¦ Ink4All ¦ The Second Workshop on Ink for Everyone => Workshop on Ink for Everyone; Ink4All;
    Home ¦ Workshop on Fluid Flow (INK 2027) => Workshop on Fluid Flow; INK;
    inkml ¦ Workshop on Ink and Machine Learning (inkML) => Workshop on Ink and Machine Learning; inkML;
    Quiver ¦ Quiver: Workshop on Quill Verification ¦ Quiver is a forum for those who verify quills.
        => Workshop on Quill Verification; Quiver;
    Quiver ¦ The 3rd Workshop on Quill Verification (Quiver) => Workshop on Quill Verification; Quiver;
    Nordic Quill Meeting 2027 ¦ Nordic Quill Meeting 2027 ¦ What is the NQM? ¦ The NQM is held every other year.
        => Nordic Quill Meeting; NQM;
    es) Inicio ¦ 7° Encuentro de Calígrafos Digitales ¦ ¡Bienvenidos al 7°ECD!
        => Encuentro de Calígrafos Digitales; ECD;
    es) 8° Foro RIPA ¦ 8° Foro Bienal de Estudios del Papel => Foro Bienal de Estudios del Papel; RIPA;
    NINTH SILVER LAKE CONFERENCE ¦ NINTH SILVER LAKE CONFERENCE ON INK FLOW
        => SILVER LAKE CONFERENCE ON INK FLOW; ;
    Abstracts ¦ Abstracts ¦ We invite abstracts for the 5th NORD-INK Symposium. ¦ NORD-INK 2027 is in Oslo.
        => NORD-INK Symposium; NORD-INK;
    INK-27 ¦ The Fortieth Conference on Ink (INK-27) => Conference on Ink; INK;
    WIF² 2027 ¦ Workshop on Ink Flow and Fading (WIF² 2027) => Workshop on Ink Flow and Fading; WIF²;
    2027 IEEE ICIF ¦ 2027 IEEE International Conference on Ink Flow (ICIF)
        => IEEE International Conference on Ink Flow; ICIF;
"""

HOSTS = """
    WIF@QUILL 2027 ¦ WIF@QUILL 2027 ¦ Workshop on Ink Flow => Workshop on Ink Flow; WIF; QUILL
    WIF @ QUILL'27 ¦ Workshop on Ink Flow => Workshop on Ink Flow; WIF; QUILL
    Blots@QUILL2027 ¦ Blots@QUILL2027 ¦ The First Workshop on Stains => Workshop on Stains; Blots; QUILL
    Ink for Peace ¦ Ink for Peace ¦ QUILL 2027 Workshop => Ink for Peace; ; QUILL
    Ink for Peace ¦ Ink for Peace ¦ A QUILL 2027 Workshop, 14 June, Porto => Ink for Peace; ; QUILL
    Ink for Peace ¦ Ink for Peace ¦ Workshop at QUILL 2027 => Ink for Peace; ; QUILL
    Home ¦ QUILL 2027 Workshop on Ink Flow => Workshop on Ink Flow; ; QUILL
    Home ¦ QUILL 2027 Workshop: Ink Flow in Old Nibs => Workshop: Ink Flow in Old Nibs; ; QUILL
    Home ¦ QUILL'27 Workshop on Ink Flow (WIF) => Workshop on Ink Flow; WIF; QUILL
    WIF ¦ WIF: QUILL 2027 Workshop on Ink Flow => Workshop on Ink Flow; WIF; QUILL
    WIF 2027 ¦ Workshop on Ink Flow ¦ QUILL 2027, Porto, Portugal => Workshop on Ink Flow; WIF; QUILL
    WIF 2027 ¦ Workshop on Ink Flow ¦ 14 June 2027 | Porto | QUILL 2027 => Workshop on Ink Flow; WIF; QUILL
    WIF ¦ Workshop on Ink Flow (WIF) ¦ Part of the QUILL 2027 conference => Workshop on Ink Flow; WIF; QUILL
    WIF ¦ Workshop on Ink Flow (WIF) ¦ Hosted by QUILL 2027 => Workshop on Ink Flow; WIF; QUILL
    WIF ¦ Workshop on Ink Flow (WIF) ¦ Co-hosted with QUILL 2027 => Workshop on Ink Flow; WIF; QUILL
    WIF ¦ Workshop on Ink Flow (WIF) ¦ The workshop will take place during QUILL 2027 in Porto.
        => Workshop on Ink Flow; WIF; QUILL
    WIF ¦ Workshop on Ink Flow (WIF) ¦ WIF will be held at the 41st Conference on Quill Systems (CQS 2027).
        => Workshop on Ink Flow; WIF; CQS
    WIF ¦ Workshop on Ink Flow (WIF) ¦ Co-located with the ACM Conference on Quill Systems (ACM CQS)
        => Workshop on Ink Flow; WIF; CQS
    WIF ¦ Workshop on Ink Flow (WIF) ¦ Co-located with ACM/IEEE CQS 2027 => Workshop on Ink Flow; WIF; CQS
    WIF ¦ Workshop on Ink Flow (WIF) ¦ In conjunction with Interscript 2027 => Workshop on Ink Flow; WIF; Interscript
    WIF ¦ Workshop on Ink Flow (WIF) ¦ Co-located with QML PKD 2027 => Workshop on Ink Flow; WIF; QML PKD
    WIF ¦ Workshop on Ink Flow (WIF) ¦ Co-located with QUILL Asia 2027 => Workshop on Ink Flow; WIF; QUILL Asia
    WIF ¦ Workshop on Ink Flow (WIF) ¦ Co-located with NAQL-HLT 2027 => Workshop on Ink Flow; WIF; NAQL-HLT
    WIF ¦ Workshop on Ink Flow (WIF) ¦ A satellite event of QUILL => Workshop on Ink Flow; WIF; QUILL
    WIF ¦ Workshop on Ink Flow (WIF) ¦ A side event to QUILL 2027 => Workshop on Ink Flow; WIF; QUILL
    WIF ¦ Workshop on Ink Flow (WIF) ¦ See you at QUILL 2027! => Workshop on Ink Flow; WIF; QUILL
    WIF 2027 ¦ Workshop on Ink Flow ¦ Co-located with QUILL 2027 ¦ WIF 2026 was co-located with PEN 2026.
        => Workshop on Ink Flow; WIF; QUILL
    WIF 2027 ¦ Workshop on Ink Flow ¦ Last year, WIF was co-located with PEN 2026. => Workshop on Ink Flow; WIF;
    CQS 2027 ¦ Conference on Quill Systems ¦ The workshop WIF 2027 is co-located with CQS 2027.
        => Conference on Quill Systems; CQS;
    CQS 2027 ¦ Conference on Quill Systems ¦ CQS 2027 is part of the Federated Pen Conference (FPC 2027).
        => Conference on Quill Systems; CQS; FPC
    CQS 2027 ¦ Conference on Quill Systems ¦ Organised in association with the Pen Society (PENSOC).
        => Conference on Quill Systems; CQS;
    CQS 2027 ¦ Conference on Quill Systems ¦ The conference is part of the EU project InkWatch.
        => Conference on Quill Systems; CQS;
    pt) WFT 2027 ¦ V Workshop de Fluxo de Tinta ¦ Evento integrante do CBPT 2027
        => Workshop de Fluxo de Tinta; WFT; CBPT
    pt) WFT - CBPT 2027 ¦ V Workshop de Fluxo de Tinta (WFT) => Workshop de Fluxo de Tinta; WFT; CBPT
    pt) WFT 2027 ¦ V Workshop de Fluxo de Tinta ¦ O WFT ocorre durante o XLV Congresso Brasileiro de Penas (CBP).
        => Workshop de Fluxo de Tinta; WFT; CBP
    fr) Atelier EnPlu ¦ Atelier Encre et Plume (EnPlu) ¦ Dans le cadre de PLUM-IA 2027
        => Atelier Encre et Plume; EnPlu; PLUM-IA
"""

NAMES = """
    Welcome ¦ Welcome to the 5th Workshop on Ink Flow! => Workshop on Ink Flow; ;
    IFN 2027 ¦ IFN 2027 ¦ The aim of the IFN workshop is to study ink. => ; IFN;
    IFN 2027 ¦ Ink Flow in Nibs 2027 => Ink Flow in Nibs; IFN;
    Home ¦ The Fourth EPS Meeting, incorporating the Young Penman Workshop => EPS Meeting; ;
    Home ¦ 32nd Annual Meeting of the European Society for Ink (ESI)
        => Annual Meeting of the European Society for Ink; ESI;
    Home ¦ World Congress of Paediatric Calligraphy 2027 => World Congress of Paediatric Calligraphy; ;
    Home ¦ 12th Nordic Calligraphy Retreat => Nordic Calligraphy Retreat; ;
    Home ¦ Ink Research Assembly 2027 => Ink Research Assembly; ;
    de) Start ¦ 45. Deutscher Tintenkongress => Deutscher Tintenkongress; ;
    de) Start ¦ 17. Schreibtechniktagung der DGST => Schreibtechniktagung der DGST; ;
    CFP: Ink and Knowledge (Special Issue of Penmanship) ¦ CFP: Ink and Knowledge (Special Issue of Penmanship)
        => Ink and Knowledge; ;
"""

BANNERS = """
    Blots and Smears | NeurINK 2027 ¦ Blots and Smears in Modern Printing ¦ NeurINK 2027 Workshop ¦ December 14, Porto
        => Blots and Smears in Modern Printing; ; NeurINK
    BSMP@NeurINK ¦ Blots and Smears in Modern Printing (BSMP) ¦ Workshop @ NeurINK 2027
        => Blots and Smears in Modern Printing; BSMP; NeurINK
    NeurINK 2027 BSMP Workshop ¦ Blots and Smears in Modern Printing ¦ The BSMP workshop brings together printers.
        => Blots and Smears in Modern Printing; BSMP; NeurINK
    BSMP Workshop - NeurINK 2027 ¦ Workshop on Blots and Smears in Modern Printing
        => Workshop on Blots and Smears in Modern Printing; BSMP; NeurINK
    AI4Ink ¦ AI for Ink ¦ ICQL 2027 Workshop ¦ The AI4Ink workshop aims to unite two fields. => AI for Ink; AI4Ink; ICQL
    ML4P ¦ Machine Learning for Pens ¦ Workshop at the 38th Conference on Neural Ink (NeurINK) ¦ December 14, 2027
        => Machine Learning for Pens; ML4P; NeurINK
    Safe Ink Workshop ¦ Safe and Trustworthy Ink ¦ Workshop in conjunction with CVQR 2027
        => Safe and Trustworthy Ink; ; CVQR
    CVQR 2027 Workshop ¦ The 2nd Workshop on Safe Ink ¦ June 14, 2027 @ CVQR 2027, Porto => Workshop on Safe Ink; ; CVQR
    SafeInk ¦ SafeInk: Safe and Trustworthy Ink ¦ ICQL'27 Workshop, Porto => Safe and Trustworthy Ink; SafeInk; ICQL
    Home ¦ SafeInk ¦ Safe and Trustworthy Ink ¦ A one-day workshop co-located with ICQL 2027
        => Safe and Trustworthy Ink; SafeInk; ICQL
    INKY 2027 ¦ INKY ¦ International Workshop on Writing Fluids ¦ ICQL 2027 - Porto - June 14
        => International Workshop on Writing Fluids; INKY; ICQL
    INKY 2027 - ICQL 2027 ¦ INKY 2027 - International Workshop on Writing Fluids
        => International Workshop on Writing Fluids; INKY; ICQL
    ICQL 2027 - INKY ¦ INKY 2027 ¦ The 7th International Workshop on Writing Fluids (INKY 2027) is held in Porto.
        => International Workshop on Writing Fluids; INKY; ICQL
    INKY ¦ The Seventh Workshop on Writing Fluids ¦ INKY will be co-located with the 2027 Annual Meeting of the
        Association for Quill Linguistics (AQL 2027) in Porto. => Workshop on Writing Fluids; INKY; AQL
    INKY 2027 ¦ Workshop on Writing Fluids ¦ INKY 2027 is an official workshop of ICQL 2027.
        => Workshop on Writing Fluids; INKY; ICQL
    INKY 2027 ¦ Workshop on Writing Fluids ¦ The workshop is organized within ICQL 2027, the conference on quills.
        => Workshop on Writing Fluids; INKY; ICQL
    INKY 2027 ¦ Workshop on Writing Fluids ¦ Participants must register for the main ICQL 2027 conference.
        => Workshop on Writing Fluids; INKY; ICQL
    INKY 2027 ¦ Workshop on Writing Fluids ¦ Part of QAPS 2027, the European Joint Conferences on Quills and Pens
        => Workshop on Writing Fluids; INKY; QAPS
    INKY 2027 ¦ Workshop on Writing Fluids ¦ Affiliated with QSCD 2027, as part of FQoC 2027
        => Workshop on Writing Fluids; INKY; QSCD
    INKY 2027 ¦ Workshop on Writing Fluids ¦ Co-located with the 49th International Conference on Quill Engineering
        => Workshop on Writing Fluids; INKY;
    INKY 2027 ¦ Workshop on Writing Fluids ¦ Co-located with The Pen Conference 2027 (PPP'27)
        => Workshop on Writing Fluids; INKY; PPP
    INKY'27 ¦ Workshop on Writing Fluids ¦ Held in conjunction with SQ27: The Conference for Super Quills
        => Workshop on Writing Fluids; INKY; SQ
    SIGINK 2027 ¦ The 28th Annual Meeting of the Special Interest Group on Ink ¦ SIGINK 2027 is in Porto.
        => Annual Meeting of the Special Interest Group on Ink; SIGINK;
    ACM SIGINK 2027 ¦ The 50th International ACM SIGINK Conference on Research in Ink
        => International ACM SIGINK Conference on Research in Ink; SIGINK;
    IFN7 ¦ IFN7 ¦ Seventh Workshop on Ink Flow in Nibs => Workshop on Ink Flow in Nibs; IFN;
    IFN VII ¦ IFN VII ¦ Workshop on Ink Flow in Nibs => Workshop on Ink Flow in Nibs; IFN;
    ifn2027 ¦ ifn2027 ¦ Workshop on Ink Flow in Nibs => Workshop on Ink Flow in Nibs; ifn;
    Home ¦ Workshop on Ink Flow in Nibs - IFN => Workshop on Ink Flow in Nibs; IFN;
    Home ¦ Ink Flow in Nibs (IFN) Workshop 2027 => Ink Flow in Nibs Workshop; IFN;
    Home ¦ Workshop on Large Ink Models (LIMs) for Calligraphy ¦ LIMs are everywhere, and LIMs are large.
        => Workshop on Large Ink Models (LIMs) for Calligraphy; ;
    Home ¦ Workshop on NLP for Calligraphy ¦ NLP is a field that grows. We love NLP.
        => Workshop on NLP for Calligraphy; ;
    Home ¦ Summer School on HPC and Ink 2027 ¦ Hosted by EPFL => Summer School on HPC and Ink; ;
    Ink Days 2027 - TU Graz ¦ Ink Days 2027 ¦ 14-15 June 2027, TU Graz, Austria => Ink Days; ;
    Workshop on Ink | MIT ¦ Workshop on Ink and Paper ¦ 14 June 2027, MIT, Cambridge, MA => Workshop on Ink and Paper; ;
    InkEval-2027 ¦ InkEval-2027 ¦ The 21st International Workshop on Ink Evaluation ¦ InkEval-2027 will be co-located
        with *NIB and NAQL 2027. => International Workshop on Ink Evaluation; InkEval; NAQL
    pt) SBT 2027 ¦ SBT 2027 ¦ XXVII Simpósio Brasileiro de Tinta ¦ Realização: UFRN
        => Simpósio Brasileiro de Tinta; SBT;
    pt) ERT-RS 2027 ¦ XXVII Escola Regional de Tinta da Região Sul => Escola Regional de Tinta da Região Sul; ERT-RS;
    pt) Início ¦ III SECOMT ¦ Semana de Computação e Tinta da UFRN => Semana de Computação e Tinta da UFRN; SECOMT;
    pt) WTI - CSBT 2027 ¦ 8º Workshop de Tinta Inteligente (WTI) ¦ O WTI é um evento do Congresso da SBT (CSBT 2027).
        => Workshop de Tinta Inteligente; WTI; CSBT
    es) JITD 2027 ¦ XII Jornadas de Ingeniería de la Tinta Digital ¦ Las JITD se celebran en el marco de SISTINTA 2027.
        => Jornadas de Ingeniería de la Tinta Digital; JITD; SISTINTA
    fr) JFE 2027 ¦ 38èmes Journées Francophones de l'Encre => Journées Francophones de l'Encre; JFE;
    de) Workshop TiF ¦ 5. Workshop Tinte im Fluss (TiF) ¦ auf der INKFORMATIK 2027 in Kiel
        => Workshop Tinte im Fluss; TiF; INKFORMATIK
"""


@pytest.mark.parametrize(("text", "wanted"), [*cases(ACRONYMS), *cases(HOSTS), *cases(NAMES), *cases(BANNERS)])
def test_naming(text, wanted):
    assert naming(text) == wanted
